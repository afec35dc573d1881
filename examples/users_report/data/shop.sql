-- Invented users. Runs on MySQL, MariaDB and SQLite.
create table users (id integer primary key, name varchar(100) not null, email varchar(200));
insert into users values (1, 'Ada Quill', 'ada@example.com');
insert into users values (2, 'Bruno Sørli', 'Bruno@Example.com');
insert into users values (3, 'Cleo O''Marra', 'cleo@example.org');
insert into users values (4, 'Dev Anand, Jr.', 'dev@example.net');
insert into users values (5, 'Edda Winter', null);
