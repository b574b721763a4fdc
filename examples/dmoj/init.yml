checker: checker.py
test_cases:
  - { in: seed-1.in, out: seed-1.ans, points: 100 }
