# %% [markdown]
# # The relations of Bousquet's database, computed
#
# Olivier Bousquet's database "Combinatorial Parameters" (October 2025, CC0) lists 164 relations
# among 79 parameters of set families. Which of them survive a search?
#
# The database is a working draft. Many parameters have no definition there, and a relation may be
# meant only up to a constant. So "false" below means false as literally stated, under our reading
# of the two names in `tt.atlas.descriptions`. The fault may lie in that reading.

# %%
from collections import Counter

import casebook
from casebook import conclude, sized

import theorytools as tt

relations, reach = tt.atlas.relations, sized(2, 4)

# %% [markdown]
# ## Every relation that we can pose
#
# Each is tried on all classes on a few points, and then on the classes that the census suggests.
# One is called a theorem only if it has a source, and the search tries those too.

# %%
findings = {number: relation.examine(reach) for number, relation in relations.items()}

# %% [markdown]
# ## A failure that small classes miss
#
# Relation 78 says that the largest minimum degree of a restriction is the VC dimension. Rubinstein,
# Bartlett and Rubinstein ("Shifting: one-inclusion mistake bounds and sample compression") remove
# three subcubes from the cube on 12 points; we take them from a later version of the database. The
# class is one of its own restrictions, and its minimum degree is too large. The census has it.

# %%
punctured = tt.classes.punctured_cube()
degree, dimension = tt.evaluate("atlas_min_degree", punctured), tt.vc_dimension(punctured)
statuses = {number: found.status for number, found in findings.items()}
counts = Counter(statuses.values())

# %% [markdown]
# ## Least counterexamples
#
# A sweep of everything up to a counterexample's own size proves that it is least, by points and
# then by functions. `verify` recomputes it. No sweep reaches 12 points.

# %%
least = {}
for number, found in findings.items():
    if found.status == "false" and found.example != punctured:
        smaller = tt.spaces.classes(max_points=len(found.example.points))
        least[number] = verdict = tt.check(relations[number].claim, smaller)
        if verdict.minimality != "proved" or verdict.verify() != {"example"}:
            raise ValueError(f"the counterexample to relation {number} was not confirmed")

# %% [markdown]
# ## The list
#
# Where a constant c is hidden, the list has the largest that fits every class tried. Larger classes
# may need a smaller one. Logarithms are binary.


# %%
def written(F):
    return ", ".join("".join(map(str, f)) for f in F)


def outcome(number):
    relation, found = relations[number], findings[number]
    if number in least:
        F = least[number].counterexample
        sides = (
            tt.evaluate(tt.atlas.parameters[name], F) for name in (relation.first, relation.second)
        )
        values = " and ".join(map(str, sides))
        return f"false as literally stated: the class {{{written(F)}}} has {values}"
    if statuses[number] == "false":
        return (
            f"false as literally stated: a class on 12 points has {degree} and "
            f"{dimension}. It is not known to be least"
        )
    words = {"theorem": f"theorem ({relation.source})", "searched": "true as far as searched"}
    text = words.get(found.status, found.status)
    if relation.has_constant:
        c, F = found.constant, found.example
        value = f"about {float(c.lower):.3f}" if isinstance(c, tt.Interval) else c
        text += f"; best c found {value}, at size {len(F)} and points {len(F.points)}"
    return text


listing = "\n".join(
    [
        "# The relations of Bousquet's database\n",
        "Written by [atlas_relations.py](atlas_relations.py), from the census and all classes on",
        f"1 to {reach} points. The numbers are the database's. A failure may lie in our reading",
        "of a name. A hidden constant c may have to be smaller on larger classes.\n",
        "| Number | Our reading | Outcome |\n|---|---|---|",
        *(f"| {n} | `{relation.claim}` | {outcome(n)} |" for n, relation in relations.items()),
    ]
)
print(listing, end="\n\n")
if casebook.FULL:
    (casebook.FOLDER / "atlas_relations.md").write_text(f"{listing}\n", encoding="utf-8")

# %%
hidden = sum(relation.has_constant for relation in relations.values())
conclusion = conclude(
    f"""We compute {len(tt.atlas.parameters)} of the database's 79 parameters, and {len(relations)}
    of its 164 relations are between those. Of these relations, {counts["theorem"]} are theorems
    with a source. Another {counts["searched"]} hold on all classes on 1 to {reach} points, and on
    the classes tried from the census. For the {hidden} with an unstated constant, the list has the
    best constant found.""",
    f"""Under our reading of the names, {counts["false"]} are false as literally stated. Relations
    {", ".join(map(str, least))} each have a verified least counterexample, on at most
    {max(len(verdict.counterexample.points) for verdict in least.values())} points. Relation 78
    fails on a class on 12 points, with minimum degree {degree} and VC dimension {dimension}. The
    database is a draft, so a failure may lie in our reading, or in a constant that it leaves
    unsaid.""",
)
