name: Tempter of the Bone (Hard)
uuid: 7ad994e0-d2fb-4577-a155-2cdbe5b6ecad
source: After ZOJ 2110 and HDU 1010
# Each case has one right answer, so the judge's own comparison is enough.
validator_flags: case_sensitive
