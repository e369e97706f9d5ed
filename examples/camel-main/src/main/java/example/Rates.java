package example;

import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.main.Main;
import org.jspecify.annotations.NullMarked;

/** Loads each JSON file that arrives in the folder {@code inbox} into a table. */
@NullMarked
public final class Rates extends RouteBuilder {
    public static void main(String[] arguments) throws Exception {
        Main main = new Main();
        main.configure().addRoutesBuilder(new Rates());
        main.run(arguments);
    }

    @Override
    public void configure() {
        from("file:inbox?moveFailed=.failed")
                .to("qanat:upsert?connection=warehouse&table=rates&key=code")
                .log("Loaded ${file:name}: ${header.QanatCounts}");
    }
}
