DROP TRIGGER review_added;
