package dev.qanat.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.qanat.rows.Sql;
import dev.qanat.testing.ApiProject;
import dev.qanat.testing.Outcome;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class HttpStepTest extends ApiProject {

    private Outcome run(String csv, String keys) {
        project.write("in.csv", csv);
        project.dataflow("items", """
                source: { file: in.csv%s }
                steps: [http: { connection: api, path: "/items/{sku}", %s }]
                destination: { table: items, key: id, bad-rows: reject, max-rejects: 100%% }
                """.formatted(csv.contains(";") ? ", locale: de-DE" : "", keys));
        return project.run();
    }

    @Test
    void callsOnceForEachValueAndKeepsItData() {
        api.serve(request -> request.json("{'price': 0.10000000000000000001, 'maker': {'name': '"
                + request.address().getPath() + "'}}"));
        run("id,sku\n1,007\n2,../x\n3,a?b#c\n4,\n5,007\n", "take: [maker.name, price]")
                .counted("+5");
        assertThat(api.targets()).containsExactlyInAnyOrder("/items/007", "/items/..%2Fx", "/items/a%3Fb%23c");
        assertThat(project.local("SELECT id, maker_name, price = 0.10000000000000000001 FROM items ORDER BY id"))
                .containsExactly(
                        "1,/items/007,true", "2,/items/../x,true", "3,/items/a?b#c,true", "4,,", "5,/items/007,true");
    }

    @Test
    void readsNumbersAsJsonWritesThemBesideAGermanFile() {
        api.serve(request -> request.json("{'weight': 1.234}"));
        run("id;sku;count\n1;a;1.234\n", "take: [weight]").counted("+1");
        assertThat(project.local("SELECT count = 1234, weight = 1.234 FROM items"))
                .containsExactly("true,true");
    }

    @Test
    void aValueThatIsNotFoundMakesABadRowUnlessOptional() {
        api.serve(
                request -> request.answer(request.address().getPath().endsWith("/a") ? 200 : 404, "{\"name\": \"A\"}"));
        String csv = "id,sku\n1,a\n2,b\n3,..\n";
        run(csv, "take: [name]").counted("+1 !2");
        assertThat(api.targets()).containsExactlyInAnyOrder("/items/a", "/items/b");
        assertThat(project.qanat("rejects", "items").out()).contains("in.csv line 3", "is not found");
        run(csv, "take: [name], optional: true").counted("+2 =1");
        assertThat(project.local("SELECT id, name FROM items ORDER BY id")).containsExactly("1,A", "2,", "3,");
    }

    @Test
    void anyOtherFailureFailsTheRun() {
        api.serve(request -> request.answer(500, ""));
        run("id,sku\n1,a\n", "take: [name], optional: true")
                .failedWith("/items/{sku} at api for \"a\"", "answered 500");
        api.serve(request -> request.json("{'name': 'A'}"));
        run("id,sku\n1,a\n", "take: [nmae]").failedWith("no reply", "Did you mean \"name\"?");
        run("id,sku\n1,a\n", "take: [id]").failedWith("already have the column");
    }

    @Test
    void makesAsManyCallsAtOnceAsItMay() {
        CountDownLatch three = new CountDownLatch(3);
        AtomicInteger open = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        api.serve(request -> {
            most.accumulateAndGet(open.incrementAndGet(), Math::max);
            three.countDown();
            three.await(20, TimeUnit.SECONDS);
            open.decrementAndGet();
            request.json("{'echo': " + request.address().getPath().substring("/items/".length()) + "}");
        });
        run("id,sku\n" + Sql.each(200, "\n", i -> i + "," + i * 7), "take: [echo], parallel: 3")
                .counted("+200");
        assertThat(most).hasValue(3);
        assertThat(project.local("SELECT count(*) FROM items WHERE echo = id * 7"))
                .containsExactly("200");
    }
}
