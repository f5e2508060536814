//! One module per exercise, named after it, each with its `Question`, its `Task` and `serve`.

/// Makes an exercise's trait method into a [`Task`](crate::Task). Arguments that the method
/// borrows come first; those that it takes by value follow a `;`.
macro_rules! task {
    ($id:literal $module:ident: $phase:ident::$method:ident(
        $($borrowed:ident: &$borrowed_type:ty),* $(; $($owned:ident: $owned_type:ty),*)?
    ) -> $answer:ty) => {
        #[doc = concat!("The exercise `", $id, "`.")]
        pub mod $module {
            use super::*;

            #[derive(serde::Serialize, serde::Deserialize)]
            pub struct Question {
                $(pub $borrowed: <$borrowed_type as ToOwned>::Owned,)*
                $($(pub $owned: $owned_type,)*)?
            }

            pub struct Task;

            impl $crate::Task for Task {
                const ID: &str = $id;
                type Phase = dyn $phase;
                type Question = Question;
                type Answer = $answer;

                fn solve(phase: &Self::Phase, question: Question) -> $answer {
                    phase.$method($(&question.$borrowed,)* $($(question.$owned,)*)?)
                }
            }

            /// The `main` of a worker. It is not generic, so that building a student's solution
            /// does not compile the codec again.
            #[inline(never)]
            pub fn serve(phase: &(dyn $phase + Sync + 'static)) {
                $crate::worker::serve($id, &|line| <Task as $crate::Task>::answer(phase, line));
            }

            impl $phase for $crate::Remote {
                fn $method(
                    &self, $($borrowed: &$borrowed_type,)* $($($owned: $owned_type,)*)?
                ) -> $answer {
                    let question =
                        Question { $($borrowed: $borrowed.to_owned(),)* $($($owned,)*)? };
                    self.call::<Task>(&question)
                }
            }
        }
    };
}

mod front;
mod machine;
mod middle;
mod theory;

pub use front::*;
pub use machine::*;
pub use middle::*;
pub use theory::*;
