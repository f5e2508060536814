//! Object files, for the system's linker.

use object::write::{Object, Relocation, StandardSection, Symbol, SymbolSection};
use object::{
    Architecture, BinaryFormat, Endianness, RelocationFlags, SectionKind, SymbolFlags, SymbolKind,
    SymbolScope, elf,
};

use super::{Assembled, LOOP_ALIGNMENT};

impl Assembled {
    /// An ELF object in which the entries are global symbols.
    pub fn object_file(&self) -> Vec<u8> {
        let mut file = Object::new(BinaryFormat::Elf, Architecture::X86_64, Endianness::Little);
        let text = file.section_id(StandardSection::Text);
        file.set_section_data(text, &self.bytes, LOOP_ALIGNMENT as u64);
        // Without this section, the linker would make the stack executable.
        file.add_section(Vec::new(), b".note.GNU-stack".into(), SectionKind::Other);

        for function in self.functions.values() {
            file.add_symbol(Symbol {
                value: function.span.start as u64,
                size: function.span.len() as u64,
                scope: if function.is_global {
                    SymbolScope::Dynamic
                } else {
                    SymbolScope::Compilation
                },
                section: SymbolSection::Section(text),
                ..undefined(&function.name)
            });
        }
        for (name, fields) in &self.imports {
            let symbol = file.add_symbol(undefined(name));
            for &field in fields {
                // The distance counts from the end of the field.
                let flags = RelocationFlags::Elf { r_type: elf::R_X86_64_PLT32 };
                let relocation = Relocation { offset: field as u64, symbol, addend: -4, flags };
                file.add_relocation(text, relocation).expect("ELF has this relocation");
            }
        }
        file.write().expect("the object is well formed")
    }
}

fn undefined(name: &str) -> Symbol {
    Symbol {
        name: name.into(),
        value: 0,
        size: 0,
        kind: SymbolKind::Text,
        scope: SymbolScope::Dynamic,
        weak: false,
        section: SymbolSection::Undefined,
        flags: SymbolFlags::None,
    }
}
