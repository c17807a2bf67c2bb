-- How many times a query was made, where its file has a column for that.
ALTER TABLE documents ADD count bigint;
