//! Putting an exam to a solver: drawing cases, confirming and shrinking failures, adding up marks.
