# Oracle Database Free with an empty scratch user, for `pytest -m oracle`. NOT YET RUN by this project.
#
#   export DBT_ORACLE_PASSWORD=ChooseOne1
#   docker compose -f tests/oracle/compose.yml up --wait
#   export DBT_ORACLE_USER=scratch DBT_ORACLE_HOST=127.0.0.1 DBT_ORACLE_SERVICE=FREEPDB1 DBT_ORACLE_DATABASE=FREEPDB1
#   INGEST_TEST_ORACLE=scratch pytest -m oracle -n 0
#
# This is Oracle 23, which accepts some SQL that 19c refuses. The emulator's run lints for that.
services:
  oracle:
    image: gvenzl/oracle-free:23-slim-faststart
    ports:
      - "127.0.0.1:1521:1521"
    environment:
      ORACLE_RANDOM_PASSWORD: "yes"
      APP_USER: scratch
      APP_USER_PASSWORD: ${DBT_ORACLE_PASSWORD:?Choose a password for the scratch user}
    healthcheck:
      test: ["CMD", "healthcheck.sh"]
      interval: 10s
      timeout: 5s
      retries: 30
