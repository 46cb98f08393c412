import Lean.Environment
import Lean.Util.FoldConsts
open Lean

/-- Prints what `running.py` asks of a compiled file: on each line, a kind and a name. -/
def main (arguments : List String) : IO Unit := do
  let (compiled, _) ← readModuleData arguments.head!
  let proved := compiled.constants.filter (· matches .thmInfo _) |>.map (·.type.constName)
  for c in compiled.constants do
    let value := (c.value? (allowOpaque := true)).getD c.type
    if c matches .axiomInfo _ then IO.println s!"axiom {c.name}"
    if c matches .thmInfo _ then IO.println s!"theorem {c.name}"
    if [c.type, value].any (·.getUsedConstants.contains ``sorryAx) then IO.println s!"sorry {c.name}"
    if c.name matches .str _ "Statement" then
      unless proved.contains c.name do IO.println s!"unproved {c.name}"
