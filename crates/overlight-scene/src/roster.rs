use std::ops::Range;

use slotmap::{Key, SlotMap};

use crate::revision::Revision;

/// Changes are recorded for pages of things and for books of pages, so finding a few among millions is quick.
const PAGE: usize = 16;
const PAGES_IN_BOOK: usize = 64;
const BOOK: usize = PAGE * PAGES_IN_BOOK;

/// A scene's sprites or its models, in the order in which they were added, with a record of where they changed.
#[derive(Debug)]
pub struct Roster<Id: Key, T> {
    /// A removed one leaves a gap until there are enough gaps to close.
    list: Vec<Option<T>>,
    ids: Vec<Id>,
    /// Where the next one goes. All from here on are gaps.
    end: usize,
    removed_since_tidying: usize,
    index_of: SlotMap<Id, u32>,
    /// Changes when all gaps are closed, and the list gets shorter.
    layout: Revision,
    clock: u64,
    page_changed_at: Vec<u64>,
    book_changed_at: Vec<u64>,
}

/// How far a reader has followed a [`Roster`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bookmark {
    layout: Revision,
    clock: u64,
}

impl<Id: Key, T> Roster<Id, T> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.index_of.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.index_of.is_empty()
    }

    /// All of them, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Id, &T)> {
        self.ids.iter().zip(&self.list).filter_map(|(&id, thing)| Some((id, thing.as_ref()?)))
    }

    /// All of them by index, the oldest first, with gaps where some were removed.
    pub fn slots(&self) -> &[Option<T>] {
        &self.list
    }

    /// The handle of what is, or was, at an index of [`Self::slots`].
    pub fn id_at(&self, index: usize) -> Option<Id> {
        self.ids.get(index).copied()
    }

    /// Where in [`Self::slots`] something is, unless it is gone.
    pub fn index_of(&self, id: Id) -> Option<usize> {
        self.index_of.get(id).map(|&index| index as usize)
    }

    /// Marks the present state, for [`Self::changed_since`].
    pub fn bookmark(&self) -> Bookmark {
        Bookmark { layout: self.layout, clock: self.clock }
    }

    /// Rising ranges of [`Self::slots`] that hold every change since the bookmark, or `None` if the indices mean
    /// something else by now and the reader must start again.
    pub fn changed_since(&self, bookmark: Bookmark) -> Option<impl Iterator<Item = Range<usize>>> {
        let books = (0..self.book_changed_at.len()).filter(move |&book| self.book_changed_at[book] > bookmark.clock);
        let pages = books
            .flat_map(|book| book * PAGES_IN_BOOK..((book + 1) * PAGES_IN_BOOK).min(self.page_changed_at.len()))
            .filter(move |&page| self.page_changed_at[page] > bookmark.clock);
        (bookmark.layout == self.layout)
            .then(|| pages.map(|page| page * PAGE..((page + 1) * PAGE).min(self.list.len())))
    }

    /// The indices that may have changed since a bookmark, which moves on. `None` is as for [`Self::changed_since`].
    pub fn catch_up(&self, bookmark: &mut Option<Bookmark>) -> Option<Vec<usize>> {
        let since = bookmark.replace(self.bookmark())?;
        if since == self.bookmark() { Some(Vec::new()) } else { Some(self.changed_since(since)?.flatten().collect()) }
    }

    /// The things at those indices, or else all.
    pub(crate) fn news(&self, bookmark: &mut Option<Bookmark>) -> impl Iterator<Item = (Id, &T)> + use<'_, Id, T> {
        let indices = self.catch_up(bookmark).unwrap_or_else(|| (0..self.list.len()).collect()).into_iter();
        indices.filter_map(|index| Some((self.ids[index], self.list[index].as_ref()?)))
    }

    pub(crate) fn insert(&mut self, thing: T) -> Id {
        let (index, id) = (self.end, self.index_of.insert(self.end as u32));
        if index == self.list.len() {
            self.list.push(None);
            self.ids.push(id);
            self.page_changed_at.resize(index / PAGE + 1, 0);
            self.book_changed_at.resize(index / PAGE / PAGES_IN_BOOK + 1, 0);
        }
        (self.list[index], self.ids[index], self.end) = (Some(thing), id, index + 1);
        self.touch(index);
        id
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<T> {
        let index = self.index_of.remove(id)? as usize;
        self.touch(index);
        let thing = self.list[index].take();
        self.removed_since_tidying += 1;
        if self.list.len() > 2 * self.len() + BOOK {
            self.close_all_gaps();
        } else if self.removed_since_tidying > BOOK + self.end / 16 {
            self.close_young_gaps();
        }
        thing
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<&T> {
        self.list[*self.index_of.get(id)? as usize].as_ref()
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, id: Id) -> Option<&mut T> {
        let index = *self.index_of.get(id)? as usize;
        self.touch(index);
        self.list[index].as_mut()
    }

    #[inline]
    fn touch(&mut self, index: usize) {
        self.clock += 1;
        self.page_changed_at[index / PAGE] = self.clock;
        self.book_changed_at[index / PAGE / PAGES_IN_BOOK] = self.clock;
    }

    /// To readers, each index that this touches has just changed.
    fn close_gaps_from(&mut self, first: usize) {
        self.removed_since_tidying = 0;
        for index in first..std::mem::replace(&mut self.end, first) {
            self.touch(index);
            if self.list[index].is_some() {
                self.list.swap(self.end, index);
                self.ids.swap(self.end, index);
                self.index_of[self.ids[self.end]] = self.end as u32;
                self.end += 1;
            }
        }
    }

    /// Bullets come and go after a level's props, which keep their indices, so that no reader starts again for them.
    fn close_young_gaps(&mut self) {
        let gains = (0..self.end).rev().scan(0, |moved, index| {
            *moved += usize::from(self.list[index].is_some());
            let gaps = self.end - index - *moved;
            // Where most would move, readers may as well start again.
            (*moved <= self.len() / 2).then(|| (gaps.saturating_sub(*moved), index))
        });
        self.close_gaps_from(gains.chain([(0, self.end)]).max().map_or(0, |(_, index)| index));
    }

    fn close_all_gaps(&mut self) {
        self.close_gaps_from(0);
        self.list.truncate(self.end);
        self.ids.truncate(self.end);
        self.page_changed_at.truncate(self.list.len().div_ceil(PAGE));
        self.book_changed_at.truncate(self.page_changed_at.len().div_ceil(PAGES_IN_BOOK));
        self.layout = Revision::fresh();
    }
}

impl<Id: Key, T: Clone> Clone for Roster<Id, T> {
    /// The copy's history parts from the original's, so the bookmarks of one must not work in the other.
    fn clone(&self) -> Self {
        Self {
            list: self.list.clone(),
            ids: self.ids.clone(),
            end: self.end,
            removed_since_tidying: self.removed_since_tidying,
            index_of: self.index_of.clone(),
            layout: Revision::fresh(),
            clock: self.clock,
            page_changed_at: self.page_changed_at.clone(),
            book_changed_at: self.book_changed_at.clone(),
        }
    }
}

impl<Id: Key, T> Default for Roster<Id, T> {
    fn default() -> Self {
        let (list, ids, index_of, layout, clock, page_changed_at, book_changed_at) = Default::default();
        Self { list, ids, end: 0, removed_since_tidying: 0, index_of, layout, clock, page_changed_at, book_changed_at }
    }
}
