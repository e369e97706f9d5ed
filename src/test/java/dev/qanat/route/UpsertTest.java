package dev.qanat.route;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** {@code qanat:upsert} in routes that belong to no dataflow. */
class UpsertTest extends OnCamel {
    @Test
    void aHandWrittenRouteUpsertsAnyListOfMaps() throws Exception {
        context.addRoutes(new RouteBuilder() {
            @Override
            public void configure() {
                from("direct:mine")
                        .to("qanat:upsert?connection=db&table=fresh&key=id")
                        .to("mock:done");
            }
        });
        context.start();
        template.sendBody(
                "direct:mine",
                List.of(
                        Map.of("id", 1, "zip", "007", "at", LocalDate.of(2025, 1, 31)),
                        Map.of("id", 2L, "price", new BigDecimal("0.10"))));
        template.sendBody("direct:mine", List.of());
        template.sendBody("direct:mine", Map.of("id", 2, "price", 1e-7));
        assertThat(sql("SELECT concat_ws('|', id, zip, at + 1, price) FROM fresh ORDER BY id"))
                .containsExactly("1|007|2025-02-01", "2|0.00000010");
        assertThat(getMockEndpoint("mock:done")
                        .getExchanges()
                        .get(2)
                        .getMessage()
                        .getHeader(Upsert.HEADER, Map.class)
                        .get("updated"))
                .isEqualTo(1L);
        assertThatThrownBy(() -> template.sendBody("direct:mine", "text"))
                .rootCause()
                .hasMessageContaining("list of maps");
    }

    @Test
    void parametersArriveAsTheyAreWritten() throws Exception {
        project.write("routes/own.yaml", """
                - from:
                    uri: direct:own
                    steps:
                      - to: 'sql:SELECT 1 AS "Row Id", 2.5 AS "a.b", 0 AS price?dataSource=#db'
                      - to:
                          uri: qanat:upsert
                          parameters:
                            connection: db
                            table: t
                            key: id
                            badRows: reject
                            fields: { id: Row Id, price: { from: a.b } }
                            after: "INSERT INTO notes SELECT length('a&b=%20, #?') + 1"
                """);
        project.qanat("validate").succeeded();
        project.run("own").succeeded();
        assertThat(table()).containsExactly("1|2.5");
        assertThat(sql("SELECT id FROM notes")).containsExactly("12");
    }
}
