checker_type: kattis
checker: checker.cc
judge_extra_files:
  - tempter
