// The count is never changed in place, so its long lists are kept in pages: adding an item copies one page, not the whole list.

export type Pages<Item> = Item[][]

const PAGE_ITEMS = 128

export function withItem<Item>(pages: Pages<Item>, item: Item): Pages<Item> {
  const last = pages.at(-1)
  return last && last.length < PAGE_ITEMS ? pages.with(pages.length - 1, [...last, item]) : [...pages, [item]]
}
