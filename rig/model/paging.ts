export interface Paging {
  limit: number;
  offset: number;
}

export interface Page<Item> {
  items: Item[];
  /** On all pages. */
  total: number;
}

export function pageIn<Item>(all: Item[], { limit, offset }: Paging): Page<Item> {
  return { items: all.slice(offset, offset + limit), total: all.length };
}
