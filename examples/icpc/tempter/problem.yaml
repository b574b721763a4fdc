name: Tempter of the Bone
uuid: d47110d2-8e58-4eb6-910e-7f3743e42c6d
source: After ZOJ 2110 and HDU 1010
validation: custom
# As on the judges that the problem comes from, "No" is not "NO".
validator_flags: case_sensitive
