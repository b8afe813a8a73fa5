packages:
  - packages/*
  - apps/*
  - test
  - bench

# `pnpm start` and `pnpm test` install by themselves on a fresh clone.
verifyDepsBeforeRun: install

# pnpm holds back releases that are less than a day old.
minimumReleaseAgeExclude:
  - zod@4.7.4

# Keeps `pnpm install` from asking about the agent skills that this package offers.
permissions:
  ai:
    skills: false
