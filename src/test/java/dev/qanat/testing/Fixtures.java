package dev.qanat.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/**
 * The databases to test on: the embedded ones, and each server whose address is in QANAT_TEST_NAME_URL. A
 * PostgreSQL server takes the place of the embedded one. A name in QANAT_TEST_REQUIRE that has no address is an error;
 * QANAT_TEST_ONLY narrows the list.
 */
public final class Fixtures {
    /** The names in QANAT_TEST_REQUIRE that are no databases. */
    private static final Set<String> PROGRAMS = Set.of("rabbitmq", "chromium", "deltalake");

    private Fixtures() {}

    /** What a test needs of an outside program. Without it the test is skipped, or fails if the program is required. */
    public static <T> T need(String program, Optional<T> found) {
        assertThat(found.isEmpty() && listed("REQUIRE").contains(program))
                .as("%s is required, and missing", program)
                .isFalse();
        org.junit.jupiter.api.Assumptions.assumeTrue(found.isPresent(), "There is no " + program + ".");
        return found.get();
    }

    public static List<Named<Fixture>> all() {
        Fixture postgres = url("POSTGRESQL")
                .<Fixture>map(url -> new PostgresFixture("postgresql", () -> url))
                .orElse(PostgresFixture.EMBEDDED);
        List<Fixture> fixtures = new ArrayList<>(List.of(new DuckFixture(), postgres, new SqliteFixture()));
        url("MARIADB").ifPresent(url -> fixtures.add(new MysqlFixture("mariadb", url)));
        url("MYSQL").ifPresent(url -> fixtures.add(new MysqlFixture("mysql", url)));
        url("SQLSERVER").ifPresent(url -> fixtures.add(new SqlServerFixture(url)));
        List<String> names = fixtures.stream().map(Fixture::name).toList();
        if (!names.containsAll(listed("REQUIRE").stream()
                .filter(name -> !PROGRAMS.contains(name))
                .toList())) {
            throw new IllegalStateException("Tests must run on " + listed("REQUIRE") + ", but have only " + names);
        }
        return fixtures.stream()
                .filter(fixture -> listed("ONLY").isEmpty() || listed("ONLY").contains(fixture.name()))
                .map(fixture -> Named.of(fixture.name(), fixture))
                .toList();
    }

    /** Those whose name starts with one of these. */
    public static List<Named<Fixture>> named(String... prefixes) {
        return all().stream()
                .filter(fixture -> Stream.of(prefixes).anyMatch(fixture.getName()::startsWith))
                .toList();
    }

    /** The same, after the PostgreSQL that no other process of the tests uses. */
    public static List<Named<Fixture>> ownPostgresAnd(String... prefixes) {
        Fixture own = PostgresFixture.EMBEDDED;
        return Stream.concat(Stream.of(Named.of(own.name(), own)), named(prefixes).stream())
                .toList();
    }

    public static List<Named<Fixture>> postgres() {
        return named("postgresql");
    }

    private static Optional<String> url(String name) {
        return Optional.ofNullable(System.getenv("QANAT_TEST_" + name + "_URL"));
    }

    private static List<String> listed(String setting) {
        String names = System.getenv().getOrDefault("QANAT_TEST_" + setting, "");
        return names.isEmpty() ? List.of() : List.of(names.split(","));
    }
}
