package dev.qanat.importer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.Outcome;
import dev.qanat.testing.Sandbox;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImportCommandTest {
    private static final String ONE_ROW = "section Section1;\nshared T = #table({\"a\"}, {{1}});";

    @TempDir
    Path folder;

    private Sandbox project;

    @BeforeEach
    void open() {
        project = new Sandbox(folder);
    }

    static byte[] zip(Map<String, String> entries) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, String> entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue().getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void checkReportsEachDataflowOfAFolderAndWritesNothing() {
        project.write("in/a/Sales 1.Dataflow/mashup.pq", ONE_ROW);
        project.write("in/b/Sales 1.Dataflow/mashup.pq", """
                section Section1;
                shared T = let
                  Unused = Nobody.Knows(),
                  Source = Salesforce.Data()
                in Source;""");
        project.write("in/c.Dataflow/mashup.pq", "section Section1;\nshared T = let in;");
        project.write("in/notes.json", "{}");

        List<Map<String, Object>> lines =
                project.qanat("import", "in", "--check", "--json").succeeded().json();

        assertThat(lines)
                .extracting(line -> line.get("dataflow") + " " + line.get("runnable"))
                .containsExactly("Sales-1 true", "Sales-1-2 false", "c false");
        assertThat(lines.get(0).get("unsupported")).isEqualTo(List.of());
        assertThat(lines.get(1).get("unsupported").toString())
                .contains("Salesforce.Data", "query \"T\", step \"Source\"", "line 4, column 12")
                .doesNotContain("Nobody");
        assertThat(lines.get(2).get("unsupported").toString()).contains("line 2");
        assertThat(folder.resolve("config")).doesNotExist();
    }

    @Test
    void aMissingColumnIsReportedWithThoseThatThereAre() {
        project.qanat("m", "Table.SelectColumns(Table.PromoteHeaders(Csv.Document(\"a;b#(lf)1;2\")), {\"a\"})")
                .failedWith("The column 'a' of the table wasn't found. Its columns are: \"a;b\".");
    }

    @Test
    void secretsAreFoundWhereverPeopleWriteThem() {
        project.write("s.Dataflow/.platform", "{\"metadata\": {\"description\": \"Signs in with password=LEAK0\"}}");
        project.write("s.Dataflow/mashup.pq", """
                section Section1;
                shared Password = "LEAK1" meta [IsParameterQuery = true, List = {"LEAK1", "LEAK2"}, DefaultValue = "LEAK1"];
                shared API_TOKEN_PROD = "LEAK3" meta [IsParameterQuery = true];
                shared #"Client Secret Value" = "LEAK4" meta [IsParameterQuery = true];
                shared Get = (path, apiKey) => Web.Contents("https://example.com", [RelativePath = path, Headers = [K = apiKey]]);
                shared T = let
                  Post = (options) => Web.Contents("https://example.com", options),
                  Login = Binary.ToText(Text.ToBinary("bob:LEAK5")),
                  Secret = Text.Trim("LEAK6")
                in #table({"a"}, {{{
                  Get("KEPT1", "LEAK7"),
                  Post([Headers = [Authorization = "Basic " & Login, Cookie = "sid=LEAK8; x=1"]]),
                  Post([Content = Json.FromValue([user = "KEPT2", pass = "LEAK9x", key = "LEAK10abcdef0123456789"])]),
                  Post([Content = Text.ToBinary("{'password': 'LEAK11'} <a:password>LEAK12</a:password><user>KEPT3</user>")]),
                  "dsn=x;PWD={LEAK13 LEAK14};", "Server=KEPT4; Password = LEAK15;", "eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.LEAK16",
                  [Pass = "KEPT5x", KeyValue = "KEPT6"]}}});""");

        Outcome outcome = project.qanat("import", "s.Dataflow").succeeded();

        assertThat(outcome.out() + project.read("config/dataflows/s.yaml") + project.read("config/dataflows/s.pq"))
                .doesNotContain("LEAK")
                .contains("1 runnable", "KEPT1", "KEPT2", "KEPT3", "KEPT4", "KEPT5", "KEPT6");
    }

    @Test
    void overwritesNothingUnlessToldTo() {
        project.write("in/A.Dataflow/mashup.pq", ONE_ROW);
        project.qanat("import", "in").succeeded();
        project.qanat("import", "in").succeeded();
        project.write("config/dataflows/A.pq", "edited");
        project.write("in/B.Dataflow/mashup.pq", ONE_ROW);

        project.qanat("import", "in").refusedWith("would overwrite config/dataflows/A.pq", "--force");
        assertThat(project.read("config/dataflows/A.pq")).isEqualTo("edited");
        assertThat(folder.resolve("config/dataflows/B.yaml")).doesNotExist();

        assertThat(project.qanat("import", "in", "--force").succeeded().out()).contains("goes to the table T_2");
        assertThat(project.read("config/dataflows/A.pq")).startsWith(ONE_ROW);
    }

    @Test
    void aLaterImportTakesNoTableOfAnEarlierOne() {
        project.write("in/A.Dataflow/mashup.pq", ONE_ROW);
        project.qanat("import", "in").succeeded();
        project.write("in/B.Dataflow/mashup.pq", ONE_ROW);

        project.qanat("import", "in/B.Dataflow").refusedWith("the dataflow A loads T in local too", "one folder");
        assertThat(folder.resolve("config/dataflows/B.yaml")).doesNotExist();
        assertThat(project.qanat("import", "in").succeeded().out()).contains("goes to the table T_2");
        assertThat(project.qanat("import", "in/B.Dataflow", "--force")
                        .succeeded()
                        .out())
                .contains("The dataflow A loads T in local too");
    }

    @Test
    void connectionsAreAddedAfterTheUsersTextAndNeverChanged() {
        String own = "# mine\r\nshop:   { url: 'jdbc:sqlite:other.db' }  # keep\r\n"
                + "api: { folder: replies, stands-for: 'https://api.example.com' }";
        project.write("config/connections.yaml", own);
        project.write("A.Dataflow/mashup.pq", """
                section Section1;
                shared T = Sql.Database("db.example.com,1444", "Shop"){[Schema = "dbo", Item = "t"]}[Data];
                shared U = Table.FromRecords(Json.Document(Web.Contents("https://api.example.com/u")));""");

        project.qanat("import", "A.Dataflow").succeeded();
        project.qanat("import", "A.Dataflow", "--force").succeeded();

        assertThat(project.read("config/connections.yaml")).isEqualTo(own + """


                shop-2:
                  url: jdbc:sqlserver://db.example.com:1444;databaseName=Shop
                  stands-for: sqlserver://db.example.com,1444/Shop
                  user: "{{env:M_SHOP_2_USER}}"
                  password: "{{env:M_SHOP_2_PASSWORD}}"
                """.replace("\n", "\r\n"));
        project.qanat("validate").succeeded();
    }

    @Test
    void aDamagedExportStopsTheWholeImport() throws IOException {
        byte[] whole = zip(Map.of("MashupDocument.pq", ONE_ROW.repeat(50)));
        byte[] flipped = whole.clone();
        flipped[60] ^= 1;
        project.write("in/good.Dataflow/mashup.pq", ONE_ROW);
        project.write("in/cut.pqt", Arrays.copyOf(whole, whole.length - 30));
        project.write("in/flipped.pqt", flipped);
        project.write("in/climbing.pqt", zip(Map.of("../outside.pq", ONE_ROW)));
        project.write("in/empty.pqt", zip(Map.of("other", "")));
        project.write("in/swollen.pqt", zip(Map.of("MashupDocument.pq", " ".repeat(120 << 20))));
        project.write("in/cut.json", "{\"pbi:mashup\": {\n\"document\": \"sec");
        project.write(
                "in/entities.xml", "<!DOCTYPE a [<!ENTITY b \"c\">]><msdyn_mashupdocument>&b;</msdyn_mashupdocument>");

        project.qanat("import", "in")
                .refusedWith(
                        "cut.pqt: it is not a whole zip archive",
                        "flipped.pqt: it is not a whole zip archive",
                        "\"../outside.pq\" leads out of the archive",
                        "does not hold MashupDocument.pq",
                        "swollen.pqt: it unpacks to more than 100 MB",
                        "cut.json: it is not valid JSON at line 2",
                        "entities.xml: it is not whole, plain XML",
                        "Nothing was imported");
        assertThat(folder.resolve("config")).doesNotExist();
    }

    @Test
    void aFailedWriteLeavesTheProjectAsItWas() throws IOException {
        project.write("A.Dataflow/mashup.pq", "section S; shared T = Csv.Document(File.Contents(\"C:\\in\\t.csv\"));");
        Files.createDirectories(folder.resolve("config/dataflows/A.pq"));

        project.qanat("import", "A.Dataflow", "--force").failedWith("left as it was", "is a folder");

        try (Stream<Path> files = Files.walk(folder.resolve("config"))) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }
    }

    @Test
    void wrongUsageIsNamed() {
        project.write("A.Dataflow/mashup.pq", ONE_ROW);
        project.write("t.csv", "a\n1\n");
        project.qanat("import", "A.Dataflow", "--to", "locl").refusedWith("Did you mean \"local\"?");
        project.qanat("import", "A.Dataflow", "--data", "nowhere").refusedWith("no such folder", "--data");
        project.qanat("import", "B.Dataflow").refusedWith("no such file or folder");
        project.qanat("import", "t.csv").refusedWith("no export that Qanat knows");
    }
}
