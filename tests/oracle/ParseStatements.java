import java.nio.charset.StandardCharsets;
import oracle.dbtools.parser.plsql.SyntaxError;

/** Reads NUL-separated statements and prints a line for each: "ok", or the line, from 0, at which parsing stopped. */
public class ParseStatements {
    public static void main(String[] arguments) throws Exception {
        String input = new String(System.in.readAllBytes(), StandardCharsets.UTF_8);
        for (String statement : input.split("\0")) {
            SyntaxError error = SyntaxError.checkSyntax(statement, new String[] {"sql_statements"});
            System.out.println(error == null ? "ok" : error.line);
        }
    }
}
