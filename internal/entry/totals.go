package entry

// SinceLastTotal flags a Spend that says how much a running total grew since it was last reported, for one model.
const SinceLastTotal = RunningTotal | Aggregate
