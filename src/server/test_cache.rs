//! Solved tests, by their digests. It is only a cache: a test that is not here is sent again.

use std::sync::Arc;
use std::time::Duration;

use quick_cache::sync::{Cache, DefaultLifecycle, PlaceholderGuard};
use quick_cache::{OptionsBuilder, Weighter};

use super::access::Identity;
use super::observe::Metrics;
use crate::contest::AnswerKey;
use crate::maze::DoorRule;
use crate::pool::{KeptMemory, MemoryBudget};
use crate::priority::Priority;

/// About what the cache takes for an entry beyond its answers.
const ENTRY_BYTES: usize = 512;

/// Sizes the cache's memory of keys that it has evicted.
const USUAL_TEST_BYTES: usize = 16 << 10;

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct TestKey {
    /// A digest opens only its owner's tests. All anonymous callers are one owner.
    pub(super) owner: Identity,
    pub(super) digest: [u8; 32],
    pub(super) door_rule: DoorRule,
    /// Of the call that solves it, so that a live call never waits at a batch call's pace.
    pub(super) priority: Priority,
}

/// How hard a test is tried.
#[derive(Clone, Copy)]
pub(super) struct Effort {
    pub(super) time_limit: Duration,
    pub(super) memory_limit: usize,
    pub(super) verify: bool,
    /// Go on past an undecided case, which the jury's answer file will settle.
    pub(super) tries_all: bool,
}

pub(super) struct SolvedTest {
    pub(super) answers: AnswerKey,
    /// Whether `answers` has every case.
    pub(super) is_whole: bool,
    pub(super) door_rule: DoorRule,
    pub(super) effort: Effort,
    pub(super) memory: KeptMemory,
}

impl SolvedTest {
    /// Whether solving it again with `effort` would tell no more.
    fn is_enough_for(&self, effort: Effort) -> bool {
        let tried_as_hard = effort.time_limit <= self.effort.time_limit
            && effort.memory_limit <= self.effort.memory_limit
            && (self.is_whole || !effort.tries_all);
        (self.effort.verify || !effort.verify)
            && (tried_as_hard || self.answers.first_undecided().is_none())
    }
}

#[derive(Clone)]
struct ByBytes;

impl Weighter<TestKey, Arc<SolvedTest>> for ByBytes {
    fn weight(&self, _: &TestKey, test: &Arc<SolvedTest>) -> u64 {
        (ENTRY_BYTES + test.answers.bytes()) as u64
    }
}

type Hasher = std::hash::RandomState;
type Eviction = DefaultLifecycle<TestKey, Arc<SolvedTest>>;

pub(super) struct TestCache {
    tests: Cache<TestKey, Arc<SolvedTest>, ByBytes, Hasher>,
    budget: Arc<MemoryBudget>,
    metrics: Arc<Metrics>,
}

pub(super) enum Lookup<'a> {
    Hit(Arc<SolvedTest>),
    Vacant(Vacancy<'a>),
    Unknown,
}

/// The duty to solve a test. Other calls that want it wait; if this is dropped, one of them takes
/// it over.
pub(super) struct Vacancy<'a> {
    guard: PlaceholderGuard<'a, TestKey, Arc<SolvedTest>, ByBytes, Hasher, Eviction>,
    budget: &'a Arc<MemoryBudget>,
    door_rule: DoorRule,
    effort: Effort,
}

impl TestCache {
    pub(super) fn new(bytes: usize, budget: Arc<MemoryBudget>, metrics: Arc<Metrics>) -> Self {
        let mut options = OptionsBuilder::new();
        // One shard, so that one test may take nearly all of it.
        options.shards(1).weight_capacity(bytes as u64);
        options.estimated_items_capacity(bytes / USUAL_TEST_BYTES + 1);
        let options = options.build().expect("both capacities are given");
        let tests = Cache::with_options(options, ByBytes, Hasher::new(), Eviction::default());
        Self { tests, budget, metrics }
    }

    /// Waits if another call of this priority is solving the test. A call that `can_solve` it may be told to.
    pub(super) async fn look_up(
        &self,
        key: &TestKey,
        effort: Effort,
        can_solve: bool,
    ) -> Lookup<'_> {
        let other = if key.priority == Priority::Live { Priority::Batch } else { Priority::Live };
        let other = TestKey { priority: other, ..key.clone() };
        let lookup = loop {
            if let Some(test) = self.tests.get(&other).filter(|test| test.is_enough_for(effort)) {
                break Lookup::Hit(test);
            }
            match self.tests.get_value_or_guard_async(key).await {
                Ok(test) if test.is_enough_for(effort) => break Lookup::Hit(test),
                _ if !can_solve => break Lookup::Unknown,
                Ok(stale) => _ = self.tests.remove_if(key, |test| Arc::ptr_eq(test, &stale)),
                Err(guard) => {
                    let (budget, door_rule) = (&self.budget, key.door_rule);
                    break Lookup::Vacant(Vacancy { guard, budget, door_rule, effort });
                }
            }
        };
        self.metrics.count_lookup(matches!(lookup, Lookup::Hit(_)));
        lookup
    }

    pub(super) fn bytes(&self) -> usize {
        self.tests.weight() as usize
    }
}

impl Vacancy<'_> {
    /// The test has so many `cases` in all.
    pub(super) fn fill(self, mut answers: AnswerKey, cases: usize) -> Arc<SolvedTest> {
        answers.shrink_to_fit();
        let test = Arc::new(SolvedTest {
            is_whole: answers.cases() == cases,
            door_rule: self.door_rule,
            effort: self.effort,
            memory: self.budget.keep(ENTRY_BYTES + answers.bytes()),
            answers,
        });
        // It fails if the entry was removed meanwhile, and then the test is just not kept.
        let _ = self.guard.insert(Arc::clone(&test));
        test
    }
}
