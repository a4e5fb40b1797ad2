"""Search engines, which have no golden: their answers must agree with each other."""
