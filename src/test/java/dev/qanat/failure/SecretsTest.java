package dev.qanat.failure;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.testing.FakeApi;
import dev.qanat.testing.Sandbox;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** No secret is in any output. */
class SecretsTest {
    @ParameterizedTest
    @CsvSource(delimiterString = " -> ", quoteCharacter = '`', textBlock = """
            jdbc:mariadb://etl:a/b?c@d@host/db?user=me@x -> jdbc:mariadb://etl:***@host/db?user=me@x
            redis://:abc@host -> redis://:***@host
            jdbc:oracle:thin:scott/ti@ger@//host:1521/x -> jdbc:oracle:thin:scott/***@//host:1521/x
            jdbc:sqlserver://h;Password={a;b}}c};user=x -> jdbc:sqlserver://h;Password=***;user=x
            jdbc:postgresql://h/d?sslpassword=a&ssl=true -> jdbc:postgresql://h/d?sslpassword=***&ssl=true
            ftp://h/in?password=RAW(a&b c)&delete=true -> ftp://h/in?password=***&delete=true
            aws2-s3://b?accessKey=A&secretKey=B&region=eu -> aws2-s3://b?accessKey=***&secretKey=***&region=eu
            invoking https://h/rows?k=abc&def. Then -> invoking https://h/rows?k=***&***. Then
            https://ghp_abc@h/x -> https://***@h/x
            {"client_secret": "abc", "id": "x"} -> {"client_secret": "***", "id": "x"}
            Authorization: Bearer abc123def -> Authorization: Bearer ***
            """)
    void areKnownByTheirPlace(String text, String shown) {
        assertThat(Secrets.hide(text)).isEqualTo(shown);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://host:5432/db?user=me@azure",
                "abfss://sales@onelake.example.com/x and ann@example.com",
                "qanat:upsert?table=rates&key=code&bypass=true",
                "ftp://h/in?password={{env:FTP}}",
                "Basic authentication needs the password: add one."
            })
    void otherTextStays(String text) {
        assertThat(Secrets.hide(text)).isEqualTo(text);
    }

    @Test
    void areKnownHoweverTheyAreSpelled() {
        Secrets.rememberIn("jdbc:db2://etl:Zq7%2Fx+é;Wv9k@host/db");
        assertThat(Secrets.hide("Zq7/x é;Wv9k, Zq7%252fx%20%C3%A9%3BWv9k, Zq7\\/x+é;Wv9k, no option WV9K"))
                .isEqualTo("***, ***, ***, no option ***");
        Secrets.remember("k".repeat(30) + "-" + "z".repeat(200));
        assertThat(Wording.quoted("bot" + "k".repeat(30) + "-" + "z".repeat(200)))
                .isEqualTo("\"bot***\"");
    }

    @Test
    void aRouteIsShownWithoutThem() {
        assertThat(Secrets.hideInYaml("""
                - setHeader:
                    name: X-Api-Key
                    constant: one
                - setHeader: { name: Authorization, expression: { constant: "Token two" } }
                - setHeader: { name: Authorization, constant: "Bearer {{env:T}}" }
                - to: { uri: "ftp:h", parameters: { password: "{{env:P:three}}" } }
                """))
                .doesNotContain("one", "two", "three")
                .contains("X-Api-Key", "Bearer {{env:T}}");
    }

    /** What is stored with a watermark must not change with the ways to find secrets. */
    @Test
    void anAddressKeepsItsIdentity() {
        assertThat(Secrets.withoutPassword("https://u:p@h/x?apiKey=a&token=b&v=2"))
                .isEqualTo("https://u:***@h/x?apiKey=a&token=***&v=2");
    }

    /** In a process of its own, since drivers and Camel log straight to standard error. */
    @Test
    void noneIsInErrorsLogsAlertsOrTheHistory(@TempDir Path folder) throws Exception {
        Sandbox project = new Sandbox(folder);
        try (FakeApi api = new FakeApi()) {
            api.serve(asked -> asked.answer(403, "Not for " + asked.address() + " " + asked.header("X-Own")));
            String host = api.url().replace("http://", "");
            project.write("config/application.properties", """
                    a=LeakA:LeakB/LeakC
                    b=LeakD%%zz&LeakE
                    c=LeakF+/=LeakG
                    d=LeakHLeakI
                    e=%s/hook/LeakJLeakK
                    """.formatted(api.url()));
            project.write("config/connections.yaml", """
                    maria: { url: "jdbc:mariadb://etl:{{a}}@%1$s/db" }
                    written: { url: "jdbc:postgresql://etl:LeakL@%1$s/db" }
                    encoded: { url: "jdbc:postgresql://%1$s/db?password={{b}}" }
                    oracle: { url: "jdbc:oracle:thin:etl/LeakM@%1$s/db" }
                    """.formatted(host));
            Map<String, String> sources = Map.of(
                    "maria", "connection: maria, table: t",
                    "written", "connection: written, table: t",
                    "encoded", "connection: encoded, table: t",
                    "oracle", "connection: oracle, table: t",
                    "query", "camel: '" + api.url() + "/rows?k={{c}}&j=LeakN'",
                    "path", "camel: '" + api.url() + "/bot{{d}}/LeakO7f3a9c41/rows'",
                    "whole", "camel: '{{e}}'",
                    "option", "camel: 'sql:select 1?nonsense=1&accessToken=LeakP'",
                    "routed", "camel: direct:own");
            sources.forEach((name, source) -> project.dataflow(name, """
                    on-failure: "%s/alert/LeakQ?sig=LeakR"
                    source: { %s }
                    destination: { table: t }
                    """.formatted(api.url(), source)));
            project.write("routes/own.yaml", """
                    - from:
                        uri: direct:own
                        steps:
                          - setHeader:
                              name: X-Api-Key
                              constant: LeakS
                          - log: { logName: user, message: "Sending ${header.X-Api-Key}" }
                          - to: "%s/own/{{d}}?code=LeakT"
                    """.formatted(api.url()));
            Process process = project.start(List.of(), "run", "--json", "--verbose");
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            List<String> alerts = api.asked().stream()
                    .filter(asked -> asked.address().getPath().startsWith("/alert"))
                    .map(FakeApi.Asked::body)
                    .toList();
            assertThat(alerts).hasSameSizeAs(sources.keySet());
            assertThat(output).contains("statusCode: 403", "Sending ***", "as the connection's user and password");
            String history = project.qanat("history", "--json").succeeded().out();
            assertThat(history).contains("403");
            assertThat((output + alerts + history).lines()).noneMatch(line -> line.matches("(?i).*leak[a-t].*"));
        }
    }
}
