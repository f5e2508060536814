//! Keeping the beginning and the end of what a process prints, in bounded memory.

pub struct Printed {
    /// How much of each end is kept.
    each_end: usize,
    head: Vec<u8>,
    tail: Vec<u8>,
    pub total: usize,
}

impl Printed {
    pub fn keeping(bytes: usize) -> Printed {
        Printed { each_end: bytes / 2, head: Vec::new(), tail: Vec::new(), total: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len();
        let (head, tail) = bytes.split_at(bytes.len().min(self.each_end - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        self.tail.drain(..self.tail.len().saturating_sub(self.each_end));
    }

    pub fn into_text(mut self) -> String {
        let left_out = self.total - self.head.len() - self.tail.len();
        if left_out > 0 {
            self.head.extend(format!("\n[{left_out} bytes left out]\n").bytes());
        }
        self.head.append(&mut self.tail);
        String::from_utf8_lossy_owned(self.head)
    }
}
