export interface Paging {
  limit: number;
  offset: number;
}

export interface Page<Item> {
  items: Item[];
  /** On all pages. */
  total: number;
}
