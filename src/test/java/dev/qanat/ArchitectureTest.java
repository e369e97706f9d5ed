package dev.qanat;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaPackage;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.qanat.failure.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses CLASSES = new ClassFileImporter()
            .importUrl(Failure.class.getProtectionDomain().getCodeSource().getLocation());

    /** Each may use only those before it. */
    private static final List<String> PACKAGES = Stream.of(
                    "failure",
                    "concurrent",
                    "m",
                    "rows",
                    "definition",
                    "table",
                    "dialect",
                    "connection",
                    "spi",
                    "format",
                    "project",
                    "run",
                    "checkpoint",
                    "load",
                    "connector",
                    "step",
                    "route",
                    "importer",
                    "server",
                    "cli")
            .map(name -> "dev.qanat." + name + "..")
            .toList();

    /** A system: the words that name it, and the starts of the names of the classes that may. */
    private record Owned(String words, String... homes) {}

    private static final List<Owned> SYSTEMS = List.of(
            // The start-up archive holds the classes of the most used driver.
            new Owned("postgres", "connector.postgres.", "cli.TrainingRun"),
            new Owned("mysql|mariadb", "connector.mysql."),
            // The history is kept in SQLite, unless it is in PostgreSQL.
            new Owned("sqlite", "connector.sqlite.", "run.Store"),
            new Owned("sql_?server|fabric", "connector.sqlserver."),
            // The workspace is DuckDB.
            new Owned("duck", "connector.duckdb.", "rows."),
            // A lakehouse's address also leads to its files.
            new Owned("delta|lakehouse", "connector.delta.", "connection.store."),
            new Owned("dataverse", "connector.dataverse."),
            new Owned("kafka|rabbit|active_?mq|\\bjms\\b", "connector.queue."),
            // File stores serve the file connector, lakehouses and Power Query alike.
            new Owned("sftp|(?-i:\\bS3|s3\\b)|abfs", "connection.store."),
            new Owned("share_?point"));

    /** These speak of any system: the specs, the importers, and Power Query's functions. */
    private static final List<String> MAY_NAME_ANY = List.of("definition.", "importer.", "connector.powerquery.");

    /** Beside the SPI, a connector is used only by these. */
    private static final Map<String, List<String>> USERS = Map.of(
            // They read replies, and must tell a part from the whole as the http source does.
            "http", List.of("connector.camel", "connector.powerquery", "step"),
            // They start runs: for the paths of qanat load, for a watch, and for a queue's batches.
            "file", List.of("cli", "route.service"),
            "queue", List.of("route"),
            // qanat m and qanat import evaluate and analyse M outside a dataflow.
            "powerquery", List.of("cli", "importer"));

    @Test
    void arrowsPointOneWay() {
        classes().should().resideInAnyPackage(PACKAGES.toArray(String[]::new)).check(CLASSES);
        for (int i = 0; i < PACKAGES.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(PACKAGES.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(PACKAGES.subList(i + 1, PACKAGES.size()).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void noPackagesUseEachOther() {
        slices().matching("dev.qanat.(**)").should().beFreeOfCycles().check(CLASSES);
    }

    @Test
    void connectorsAreReachedThroughTheSpi() {
        List<String> names = CLASSES.getPackage("dev.qanat.connector").getSubpackages().stream()
                .map(JavaPackage::getRelativeName)
                .toList();
        assertThat(names).contains("postgres").containsAll(USERS.keySet());
        for (String name : names) {
            String[] allowed = Stream.concat(
                            Stream.of("connector." + name), USERS.getOrDefault(name, List.of()).stream())
                    .map(user -> "dev.qanat." + user + "..")
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideOutsideOfPackages(allowed)
                    .should()
                    .dependOnClassesThat()
                    .resideInAPackage("dev.qanat.connector." + name + "..")
                    .check(CLASSES);
        }
    }

    @Test
    void connectorsAndStepsSeeARunOnlyThroughItsContext() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.qanat.connector..", "dev.qanat.step..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("dev.qanat.run..", "dev.qanat.project..")
                .check(CLASSES);
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(CLASSES.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
                .filteredOn(name -> !name.equals("package-info"))
                .doesNotHaveDuplicates();
    }

    /** The exceptions run before Camel is loaded, while the process ends, when memory has run out, or need a larger stack. */
    @Test
    void threadsComeFromCamelsPools() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.(Warmup|ShutdownHook|FatalErrors|DeepStack)")
                .should()
                .callCodeUnitWhere(DescribedPredicate.describe("it makes a thread or uses the common pool", call -> {
                    String target = call.getTarget().getFullName();
                    return target.matches(
                                    "java\\.lang\\.Thread\\.<init>.*|java\\.util\\.concurrent\\.(Executors|ForkJoinPool)\\..*")
                            || target.matches("java\\..*\\.(parallel|parallelStream)\\(\\)")
                            || (target.matches(".*CompletableFuture\\.(\\w+Async|delayedExecutor)\\(.*")
                                    && !target.endsWith("Executor)"));
                }))
                .check(CLASSES);
    }

    @Test
    void aSystemIsNamedOnlyInItsConnector() {
        List<String> strays = new ArrayList<>();
        SYSTEMS.forEach(system -> {
            Pattern words = Pattern.compile("(?i)" + system.words());
            List<String> allowed = new ArrayList<>(MAY_NAME_ANY);
            allowed.addAll(List.of(system.homes()));
            CLASSES.stream()
                    .filter(type ->
                            allowed.stream().noneMatch(start -> type.getName().startsWith("dev.qanat." + start)))
                    .forEach(type -> identifiers(type)
                            .filter(words.asPredicate())
                            .distinct()
                            .forEach(name -> strays.add(type.getName() + " names " + name)));
        });
        assertThat(strays).isEmpty();
    }

    /** The names that a class declares, and those of the types and members that it uses. */
    private static Stream<String> identifiers(JavaClass type) {
        return Stream.of(
                        Stream.of(type.getName()),
                        type.getMembers().stream().map(JavaMember::getName),
                        type.getAccessesFromSelf().stream()
                                .map(access -> access.getTarget().getName()),
                        type.getDirectDependenciesFromSelf().stream()
                                .map(use -> use.getTargetClass().getName()))
                .flatMap(Function.identity());
    }

    @Test
    void camelStaysInRoutesAndConnections() {
        noClasses()
                .that()
                .resideOutsideOfPackages("dev.qanat.route..", "dev.qanat.connection..", "dev.qanat.concurrent..")
                .should()
                // Reading a route takes Camel's own parsers of addresses and durations, which need no context.
                .dependOnClassesThat(
                        resideInAPackage("org.apache.camel..").and(resideOutsideOfPackage("org.apache.camel.util")))
                .check(CLASSES);
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.qanat.route..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.camel.model..", "org.apache.camel.builder..", "org.apache.camel.main..")
                .check(CLASSES);
    }

    @Test
    void theManualNamesOnlyClassesThatExist() throws IOException {
        Set<String> known = CLASSES.stream().map(JavaClass::getSimpleName).collect(Collectors.toSet());
        List<String> named = Pattern.compile("`(?:[a-z.]+\\.)?((?:[A-Z][a-z]+)+)[`.]")
                .matcher(Files.readString(Path.of("docs/architecture.md")))
                .results()
                .map(found -> found.group(1))
                .filter(name -> !name.endsWith("Test") && !name.matches("Fixtures?|LinesConnector|ServiceLoader"))
                .toList();
        assertThat(named).hasSizeGreaterThan(50).isSubsetOf(known);
    }
}
