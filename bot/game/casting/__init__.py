"""`/cast`, in three steps.

A `CastOrder` is what was asked for, and can be stored. `planner.plan_cast` turns it into a
`CastPlan` that lists its targets and changes nothing. `execute.make_cast` carries a plan out.
`single.cast` runs all three, with the refusals and the question about allies.
"""
