"""The terms that the page explains where they appear."""

TERMS = {
    "rule": "A statement such as BMI(>=30) & Sex(male) => Diabetes(yes). It links the rows that satisfy "
    "its two sides. & means and, | or, ~ not. A part after / is a condition, which selects the rows.",
    "antecedent": "The left side of a rule: the group of rows that it is about.",
    "succedent": "The right side of a rule: what it says of that group.",
    "true": "A rule is true in the data if its four-fold table meets all of the study's thresholds, which "
    "GUHA calls the quantifier. That is no test of significance: many true rules arise by chance.",
    "four-fold table": "The rows counted four ways: with both sides of a rule (a), with only the antecedent "
    "(b), with only the succedent (c) and with neither (d).",
    "confidence": "Of the rows that satisfy the antecedent, the share that satisfy the succedent.",
    "lift": "Confidence divided by the succedent's rate in all rows. At 2 it is twice as common as usual.",
    "expected": "What a statistical model predicts for these rows from everything else that is known.",
    "odds ratio": "The odds of the outcome in a group, divided by its odds in the rows that the group is "
    "compared with. 1 means no difference. The 95% interval shows how far chance could have moved it.",
    "adjusted p": "The chance of so large a surprise anywhere in the search, if what you knew were the "
    "whole story. It allows for the number of rules that were tried.",
    "zone": "The categories of an attribute that count as low, medium or high. An item of knowledge speaks "
    "only of rules that stay inside its zones.",
    "atomic": "A rule that restates an item of knowledge: the cause within a zone, then the effect.",
    "agreed": "An atomic rule with further conditions, which are agreed to add nothing to it.",
    "logical": "A rule that follows by logic alone from a true atomic or agreed rule.",
    "unexplained": "A true rule that follows from no item of knowledge. Most are echoes of what is known, "
    "or chance; the findings are those that survive a test.",
    "contradiction": "A rule in whose rows the effect moves significantly the opposite way to the item.",
    "exception": "A rule that shows the item's effect significantly, though its cause is outside the zone.",
    "hypothesis": "An item of knowledge that you did not state, but from which a group of true rules would "
    "follow. GUHA's 4ft-Synt proposes them, and each is then tested against what you knew.",
    "adjusted": "The rate that a category would show if its rows were average in all else that is known "
    "or found: observed over expected, times the overall rate. A flat line means that it adds nothing.",
    "gap": "A missing value. The study's setting “missing” says how rules count rows that have one.",
}
