-- Invented users. Runs on PostgreSQL and SQLite.
create table users (id integer primary key, email varchar(200), plan varchar(20) not null);
insert into users values (101, 'ada@example.com', 'gold');
insert into users values (102, 'bruno@example.com', 'basic');
insert into users values (103, 'dev@example.net', 'silver');
insert into users values (104, 'finn@example.org', 'gold');
insert into users values (105, null, 'basic');
