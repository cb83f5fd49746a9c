# shows: UNIQUE constraint failed
# shows: no such column: prise
{ echo 'create table item(id primary key, name);'; each "insert into item values(@N, '@NOUN');" 100; echo "insert into item values(7, 'tea');"; each "update item set name = 'failed' where id = @N;" 100; echo 'select prise from item;'; each 'delete from item where id = @N;' 100; } >all.sql
sqlite3 -echo <all.sql
