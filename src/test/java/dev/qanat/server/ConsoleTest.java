package dev.qanat.server;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Browser;
import com.microsoft.playwright.BrowserType;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.Playwright;
import com.microsoft.playwright.assertions.PlaywrightAssertions;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.ColorScheme;
import dev.qanat.testing.FakeApi;
import dev.qanat.testing.Fixtures;
import dev.qanat.testing.Sandbox;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The console in a real browser, as one visit. It leaves screenshots in target/console. */
class ConsoleTest {
    private static final String MARKUP = "<img src=x onerror=alert(1)>";
    private static final String LONG_NAME = "quarterly_reconciliation_of_supplier_invoices_and_credit_notes";

    private final List<String> complaints = new ArrayList<>();
    private final Locale locale = Locale.getDefault();
    private Page page;

    /** Playwright puts its own words in lower case by the default locale, which the tests set to Turkish. */
    @BeforeEach
    void usePlainLocale() {
        Locale.setDefault(Locale.ROOT);
    }

    @AfterEach
    void restoreLocale() {
        Locale.setDefault(locale);
    }

    private static Path chromium() {
        return Fixtures.need(
                "chromium",
                Optional.ofNullable(System.getenv("QANAT_TEST_CHROMIUM"))
                        .map(Path::of)
                        .or(() -> Stream.of(System.getenv("PATH").split(File.pathSeparator))
                                .map(folder -> Path.of(folder, "chromium"))
                                .filter(Files::isExecutable)
                                .findFirst()));
    }

    @Test
    void aVisit(@TempDir Path folder) throws Exception {
        Path chromium = chromium();
        Sandbox project = new Sandbox(folder);
        project.write("config/application.properties", "qanat.server.token=s3cret-token");
        project.write(
                "a.csv",
                "id,n," + MARKUP + "\n1,1,x\n"
                        + IntStream.range(2, 62)
                                .mapToObj(id -> id + ",-1," + MARKUP + "\n")
                                .collect(Collectors.joining()));
        project.write("b.csv", "id,n," + MARKUP + "\n1,2,x\n");
        project.dataflow("größe", """
                description: "%s"
                trigger: { cron: "0 6 1 1 *" }
                parameters: { f: a }
                source: { file: "{{f}}.csv" }
                steps: [check: "n > 0 and '%1$s' <> ''"]
                destination: { table: sizes, key: id, bad-rows: reject, max-rejects: 100 }
                """.formatted(MARKUP));
        project.dataflow("invalid", "'" + MARKUP + "': 1");
        project.dataflow(LONG_NAME, """
                parameters: { %1$s: a }
                retries: 0
                source: { file: "%1$s/{{%1$s}}.csv" }
                destination: { table: %1$s, key: id }
                """.formatted(LONG_NAME));
        CountDownLatch end = new CountDownLatch(1);
        PlaywrightAssertions.setDefaultAssertionTimeout(30_000);
        try (FakeApi source = new FakeApi()) {
            source.serve(asked -> end.await());
            project.dataflow(
                    "slow",
                    "source: { http: '%s/rows' }\ndestination: { table: slow, key: id }".formatted(source.url()));
            try (Serving api = new Serving(project);
                    Playwright playwright = Playwright.create(
                            new Playwright.CreateOptions().setEnv(Map.of("PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD", "1")));
                    Browser browser =
                            playwright.chromium().launch(new BrowserType.LaunchOptions().setExecutablePath(chromium))) {
                open(browser, api.server.address());
                signIn();
                lookOver();
                planAndRun();
                readRejects();
                watchAndCancel();
                followLongName();
                press("Sign out");
                assertThat(page.locator("h1")).hasText("Sign in");
                Assertions.assertThat(complaints).isEmpty();
            } finally {
                end.countDown();
            }
        }
        Assertions.assertThat(project.local("select id, n from sizes")).containsExactly("1,2");
    }

    private void open(Browser browser, String address) {
        page = browser.newPage();
        page.onPageError(complaints::add);
        page.onConsoleMessage(message -> Stream.of(message.text())
                .filter(text -> message.type().equals("error") && !text.contains("401"))
                .forEach(complaints::add));
        page.onRequest(request ->
                Stream.of(request.url()).filter(url -> !url.startsWith(address)).forEach(complaints::add));
        page.navigate(address);
    }

    private void signIn() {
        page.getByLabel("Token").fill("wrong");
        press("Sign in");
        assertThat(main()).containsText("That is not the token.");
        look("sign-in");
        page.getByLabel("Token").fill("s3cret-token");
        page.keyboard().press("Enter");
    }

    private void lookOver() {
        assertThat(page.locator("tbody tr")).containsText(new String[] {MARKUP, "Invalid", "Not run yet"});
        assertThat(page.locator("tbody time")).containsText("in ");
        look("dataflows");
        page.getByLabel("Filter").pressSequentially("GRÖ");
        assertThat(page.locator("tbody tr")).hasCount(1);
        assertThat(page.getByLabel("Filter")).isFocused();
        follow("größe");
    }

    private void planAndRun() {
        assertThat(page.locator(".node")).containsText(new String[] {"{{f}}.csv", MARKUP, "upsert on id"});
        press("Plan größe");
        assertThat(page.locator("dialog")).containsText("CREATE TABLE");
        assertThat(main()).containsText("has not run yet");
        press("Run");
        assertThat(page.locator("tbody .badge")).hasText("Succeeded");
        press("Options…");
        page.locator("dialog .field input").fill("b");
        press("Run");
        assertThat(page.locator(".chart rect.updated")).hasCount(1);
        assertThat(page.locator(".chart rect.succeeded")).hasCount(2);
        look("dataflow");
        follow("Route");
        assertThat(page.locator("pre.code")).containsText("uri: qanat:request/größe");
    }

    private void readRejects() {
        follow("Runs");
        follow("With bad rows");
        assertThat(page.locator("tbody tr")).hasCount(1);
        follow("#1");
        assertThat(main()).containsText("1 to 50 of 60 rows");
        assertThat(main()).containsText("größe.merge");
        follow("Next");
        assertThat(page.locator(".rejects tbody tr")).hasCount(10);
        page.locator("summary").last().click();
        assertThat(page.locator("details[open] dd").last()).hasText(MARKUP);
        look("run");
    }

    private void watchAndCancel() {
        follow("Dataflows");
        page.getByLabel("Filter").fill("");
        press("Run slow");
        follow("slow");
        assertThat(page.locator(".node.lit")).containsText("/rows");
        follow("Run #3");
        assertThat(page.locator(".progress")).containsText("slow.read");
        press("Cancel slow");
        assertThat(page.locator(".heading .badge")).hasText("Cancelled");
    }

    private void followLongName() {
        follow("Dataflows");
        follow(LONG_NAME);
        press("Options…");
        look("options");
        press("Run");
        follow("Run #4 failed");
        assertThat(page.locator("h1")).hasText("Run #4");
        look("failed-run");
    }

    /** Checks that no text became markup and that a phone needs no sideways scrolling, and takes a picture of each theme. */
    private void look(String name) {
        assertThat(page.locator("main img")).hasCount(0);
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.DARK));
        page.setViewportSize(360, 720);
        fitsPhone(name + "-dark");
        page.evaluate("""
                document.documentElement.style.fontSize = '150%';
                document.body.style.fontFamily = '"DejaVu Sans", Verdana, monospace';
                """);
        fitsPhone(name + "-large");
        page.evaluate("document.documentElement.style.fontSize = document.body.style.fontFamily = ''");
        page.emulateMedia(new Page.EmulateMediaOptions().setColorScheme(ColorScheme.LIGHT));
        page.setViewportSize(1240, 720);
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/console", name + "-light.png")));
    }

    private void fitsPhone(String picture) {
        page.screenshot(new Page.ScreenshotOptions().setPath(Path.of("target/console", picture + ".png")));
        Assertions.assertThat(page.evaluate("document.documentElement.scrollWidth"))
                .as(picture)
                .isEqualTo(360);
        Assertions.assertThat(page.evaluate("""
                        [...document.querySelectorAll('.card, .stat, dialog[open]')]
                            .filter(box => box.scrollWidth > box.clientWidth).map(box => box.textContent).join()
                        """))
                .as("what is cut off in " + picture)
                .isEqualTo("");
    }

    private Locator main() {
        return page.locator("main");
    }

    private void press(String name) {
        page.getByRole(
                        AriaRole.BUTTON,
                        new Page.GetByRoleOptions().setName(name).setExact(true))
                .click();
    }

    private void follow(String name) {
        page.getByRole(AriaRole.LINK, new Page.GetByRoleOptions().setName(name).setExact(true))
                .first()
                .click();
    }
}
