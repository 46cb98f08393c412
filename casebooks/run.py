"""Run the named casebooks, or all of them, at full size."""

import argparse
import runpy

import casebook

SCRIPTS = {
    path.stem: path
    for path in sorted(casebook.FOLDER.glob("*.py"))
    if path.read_text(encoding="utf-8").startswith("# %%")
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SCRIPTS))
    parser.add_argument("--seconds", type=float, help="for each question of open_questions")
    parser.add_argument("--questions", type=int, nargs="+", metavar="N", help="of open_questions")
    arguments = parser.parse_args()
    if arguments.seconds is not None and not arguments.seconds > 0:
        parser.error("--seconds must be positive")
    names = arguments.names or SCRIPTS
    for name in names:
        if name not in SCRIPTS:
            parser.error(f"there is no casebook {name}; choose from {', '.join(SCRIPTS)}")
    casebook.FULL = True
    casebook.SECONDS, casebook.QUESTIONS = arguments.seconds, arguments.questions
    for name in names:
        print(f"\n== {name}\n", flush=True)
        runpy.run_path(str(SCRIPTS[name]))
