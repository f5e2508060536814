//! Wires the phases into a compiler. Each is a trait object, so any of them can be a student's.

/// Declares a group of phases: for each exercise, its module in `phasebook_protocol::task`, its
/// trait and its reference solution.
macro_rules! phases {
    ($(#[$doc:meta])* $group:ident { $($task:ident: $phase:path = $reference:expr,)* }) => {
        $(#[$doc])*
        pub struct $group {
            $(pub $task: Box<dyn $phase + Send + Sync>,)*
        }

        impl $group {
            pub fn reference() -> Self {
                Self { $($task: Box::new($reference),)* }
            }
        }

        impl $crate::Group for $group {
            fn substitute(&mut self, id: &str, remote: &phasebook_protocol::Remote) -> bool {
                use phasebook_protocol::{Task, task};
                $(if id == task::$task::Task::ID {
                    self.$task = Box::new(remote.clone());
                    return true;
                })*
                false
            }

            fn answer(&self, id: &str, question: &str) -> Option<$crate::Answer> {
                use phasebook_protocol::{Task, task};
                $(if id == task::$task::Task::ID {
                    return Some(task::$task::Task::answer(&*self.$task, question));
                })*
                None
            }
        }
    };
}

pub mod front;
pub mod machine;
pub mod middle;
pub mod theory;

use phasebook_protocol::{Fault, Remote};

/// Every phase of the course.
pub struct Phases {
    pub theory: theory::Theory,
    pub front: front::Front,
    pub middle: middle::Middle,
    pub machine: machine::Machine,
}

type Answer = Result<String, Fault>;

trait Group {
    fn substitute(&mut self, id: &str, remote: &Remote) -> bool;
    fn answer(&self, id: &str, question: &str) -> Option<Answer>;
}

impl Phases {
    pub fn reference() -> Phases {
        Phases {
            theory: theory::Theory::reference(),
            front: front::Front::reference(),
            middle: middle::Middle::reference(),
            machine: machine::Machine::reference(),
        }
    }

    /// Puts `remote` in the place of the exercise `id`. Returns whether there is such a place.
    pub fn substitute(&mut self, id: &str, remote: &Remote) -> bool {
        let groups: [&mut dyn Group; _] =
            [&mut self.theory, &mut self.front, &mut self.middle, &mut self.machine];
        groups.into_iter().any(|group| group.substitute(id, remote))
    }

    /// Answers a question of the exercise `id`, as a worker would.
    pub fn answer(&self, id: &str, question: &str) -> Answer {
        let groups: [&dyn Group; _] = [&self.theory, &self.front, &self.middle, &self.machine];
        let answer = groups.into_iter().find_map(|group| group.answer(id, question));
        answer.unwrap_or_else(|| Err(Fault::Checker(format!("no phase answers `{id}`"))))
    }
}
