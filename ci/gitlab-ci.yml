# clvet as a gate in GitLab CI: four shards on runners with the same GPU, joined into one results file.
# Set the runners' tag, the device and the baseline. clvet must be on the runners' PATH.

stages: [test, report]

clvet:
  stage: test
  tags: [gpu]
  parallel: 4
  script:
    - >-
      clvet run --device NVIDIA --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --baseline baseline.csv
      --output "shard-$CI_NODE_INDEX.json" --junit junit.xml
  artifacts:
    when: always
    paths: [shard-*.json]
    reports:
      junit: junit.xml

clvet-merge:
  stage: report
  tags: [gpu]
  when: always
  script:
    - clvet merge shard-*.json --output results.json --gate
  artifacts:
    when: always
    paths: [results.json]
