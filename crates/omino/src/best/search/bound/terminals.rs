//! The terminals of a dual ascent: what is left of their prizes, who waits for whom, and whose set grows next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The prize of a terminal that every region holds. `Instance::headroom` keeps all real sums far below it.
pub const UNLIMITED: i64 = 1 << 61;
/// No terminal.
pub const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq)]
pub enum State {
    Growing,
    /// Its set holds another active terminal, which grows first.
    Waiting,
    /// Its prize is used up.
    Spent,
    /// A root reaches it at no cost.
    Connected,
}

#[derive(Clone, Copy)]
pub struct Terminal {
    /// What is left of it.
    pub prize: i64,
    /// The least that its prize has been.
    slack: i64,
    /// One of its vertices, from which its set grows.
    pub vertex: u32,
    /// Terminals that would wait for each other pool their prizes with one owner.
    owner: u32,
    awaited: u32,
    /// Those that wait for it form a linked list.
    first_waiter: u32,
    next_waiter: u32,
    pub state: State,
}

#[derive(Default)]
pub struct Terminals {
    all: Vec<Terminal>,
    /// The queue, of set sizes and terminals, is in two parts: those not yet grown, sorted once with the smallest
    /// last, and those put back.
    not_yet_grown: Vec<(u32, u32)>,
    put_back: BinaryHeap<Reverse<(u32, u32)>>,
}

impl std::ops::Index<u32> for Terminals {
    type Output = Terminal;

    #[inline(always)]
    fn index(&self, terminal: u32) -> &Terminal {
        &self.all[terminal as usize]
    }
}

impl Terminals {
    pub fn clear(&mut self) {
        self.all.clear();
        self.not_yet_grown.clear();
        self.put_back.clear();
    }

    /// The number that the next terminal will have.
    pub fn next_number(&self) -> u32 {
        self.all.len() as u32
    }

    #[inline]
    pub fn add(&mut self, vertex: u32, prize: i64, state: State, set_size: u32) {
        let number = self.next_number();
        self.all.push(Terminal {
            prize,
            slack: prize,
            vertex,
            owner: number,
            awaited: NONE,
            first_waiter: NONE,
            next_waiter: NONE,
            state,
        });
        self.not_yet_grown.push((set_size, number));
    }

    /// To be called once all are added. Of equal sizes, the first added will grow first.
    pub fn sort(&mut self) {
        self.not_yet_grown.reverse();
        self.not_yet_grown.sort_by_key(|&(size, _)| Reverse(size));
    }

    /// The size of the smallest set in the queue, and its terminal.
    #[inline]
    pub fn smallest(&self) -> Option<(u32, u32)> {
        match (self.not_yet_grown.last(), self.put_back.peek()) {
            (Some(&fresh), Some(&Reverse(again))) => Some(fresh.min(again)),
            (Some(&only), None) | (None, Some(&Reverse(only))) => Some(only),
            (None, None) => None,
        }
    }

    #[inline]
    pub fn pop_smallest(&mut self) -> Option<u32> {
        let smallest = self.smallest()?;
        if self.not_yet_grown.last() == Some(&smallest) {
            self.not_yet_grown.pop();
        } else {
            self.put_back.pop();
        }
        let (_, terminal) = smallest;
        Some(terminal)
    }

    #[inline]
    pub fn can_grow(&self, terminal: u32) -> bool {
        self[terminal].state == State::Growing && self[terminal].owner == terminal
    }

    /// Whether its set may yet grow, now or after waiting.
    #[inline]
    pub fn is_active(&self, terminal: u32) -> bool {
        matches!(self[terminal].state, State::Growing | State::Waiting)
    }

    #[inline]
    pub fn owner_of(&self, mut terminal: u32) -> u32 {
        while self[terminal].owner != terminal {
            terminal = self[terminal].owner;
        }
        terminal
    }

    /// The least slack of a terminal and of each pool that it has joined.
    pub fn least_slack(&self, mut terminal: u32) -> i64 {
        let mut slack = self[terminal].slack;
        while self[terminal].owner != terminal {
            terminal = self[terminal].owner;
            slack = slack.min(self[terminal].slack);
        }
        slack
    }

    /// Directly, or through others.
    #[inline]
    pub fn waits_for(&self, mut waiter: u32, awaited: u32) -> bool {
        while self[waiter].state == State::Waiting {
            waiter = self.owner_of(self[waiter].awaited);
        }
        waiter == awaited
    }

    #[inline]
    pub fn set_awaited(&mut self, waiter: u32, awaited: u32) {
        self.all[waiter as usize].awaited = awaited;
    }

    /// Gives `owner`, which has grown to `radius`, the prize and the waiters of `other`. Returns the joint prize.
    pub fn pool(&mut self, owner: u32, other: u32, radius: i64) -> i64 {
        self.all[other as usize].owner = owner;
        let mut waiter = self[other].first_waiter;
        while waiter != NONE {
            let next = self[waiter].next_waiter;
            if self[waiter].owner == waiter {
                self.add_waiter(owner, waiter);
            }
            waiter = next;
        }
        let other_prize = self[other].prize;
        let terminal = &mut self.all[owner as usize];
        terminal.slack = terminal.slack.min(terminal.prize - radius);
        terminal.prize = (terminal.prize + other_prize).min(UNLIMITED);
        terminal.prize
    }

    /// Records a growth that took `paid` of the prize and ended in `state`, and queues those that can now grow.
    #[inline]
    pub fn finish_growth(&mut self, number: u32, state: State, paid: i64, set_size: u32) {
        let terminal = &mut self.all[number as usize];
        terminal.prize -= paid;
        terminal.slack = terminal.slack.min(terminal.prize);
        terminal.state = state;
        match state {
            State::Growing => self.put_back.push(Reverse((set_size, number))),
            State::Waiting => self.add_waiter(self[number].awaited, number),
            State::Spent | State::Connected => self.wake_waiters(number, set_size),
        }
    }

    fn add_waiter(&mut self, awaited: u32, waiter: u32) {
        self.all[waiter as usize].next_waiter = self[awaited].first_waiter;
        self.all[awaited as usize].first_waiter = waiter;
    }

    /// A waiter's set holds that of the terminal that it waited for, so it is queued at that size.
    #[inline]
    fn wake_waiters(&mut self, awaited: u32, set_size: u32) {
        let mut waiter = self[awaited].first_waiter;
        while waiter != NONE {
            let terminal = &mut self.all[waiter as usize];
            if terminal.owner == waiter {
                terminal.state = State::Growing;
                self.put_back.push(Reverse((set_size, waiter)));
            }
            waiter = terminal.next_waiter;
        }
    }
}
