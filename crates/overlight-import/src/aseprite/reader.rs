//! The little-endian numbers and strings of an Aseprite file.

use glam::{IVec2, UVec2, ivec2, uvec2};

#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// Where in the file that starts.
    pub offset: usize,
}

macro_rules! numbers {
    ($($name:ident: $number:ty),+) => {
        $(pub fn $name(&mut self) -> Result<$number, String> {
            Ok(<$number>::from_le_bytes(self.array()?))
        })+
    };
}

impl<'a> Reader<'a> {
    /// The next bytes, to be read apart.
    pub fn take(&mut self, count: usize) -> Result<Self, String> {
        let short = || {
            format!("it is cut off: {count} bytes are due at byte {}, and there are {}", self.offset, self.rest.len())
        };
        let (taken, rest) = self.rest.split_at_checked(count).ok_or_else(short)?;
        Ok(Self { rest: taken, ..std::mem::replace(self, Self { rest, offset: self.offset + count }) })
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        Ok(self.take(N)?.rest.as_chunks().0[0])
    }

    numbers!(byte: u8, word: u16, short: i16, dword: u32, long: i32);

    pub fn string(&mut self) -> Result<String, String> {
        let length = self.word()?;
        Ok(String::from_utf8_lossy(self.take(length.into())?.rest).into())
    }

    pub fn size(&mut self) -> Result<UVec2, String> {
        Ok(uvec2(self.word()?.into(), self.word()?.into()))
    }

    pub fn area(&mut self) -> Result<(IVec2, UVec2), String> {
        Ok((ivec2(self.long()?, self.long()?), uvec2(self.dword()?, self.dword()?)))
    }

    /// A frame or a chunk, without the length that it starts with.
    pub fn block(&mut self) -> Result<Self, String> {
        let length = self.dword()? as usize;
        self.take(length.saturating_sub(4))
    }
}
