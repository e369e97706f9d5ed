package dev.qanat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A web server on the loopback address, which answers as a test tells it to and notes what it was asked. */
public final class FakeApi implements AutoCloseable {
    static {
        // Without it, every reply waits 40 ms for an acknowledgement.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Asked> asked = new CopyOnWriteArrayList<>();
    private volatile Handler handler = request -> request.answer(404, "");

    /** What the server does with a request. */
    @FunctionalInterface
    public interface Handler {
        void handle(Asked request) throws IOException, InterruptedException;
    }

    /** A request, numbered from 1, and the ways to answer it. */
    public record Asked(int number, HttpExchange exchange, String body, long millis) {
        public URI address() {
            return exchange.getRequestURI();
        }

        public @Nullable String header(String name) {
            return exchange.getRequestHeaders().getFirst(name);
        }

        /** A parameter of the address, or empty. */
        public String parameter(String name) {
            return field(requireNonNullElse(address().getRawQuery(), ""), name);
        }

        /** A field of a form in the body, or empty. */
        public String form(String name) {
            return field(body, name);
        }

        private static String field(String pairs, String name) {
            return Arrays.stream(pairs.split("&"))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                    .collect(joining("|"));
        }

        public Asked with(String header, String value) {
            exchange.getResponseHeaders().add(header, value);
            return this;
        }

        /** Answers with JSON in which single quotes stand for double ones. */
        public void json(String json) throws IOException {
            with("Content-Type", "application/json").answer(200, json.replace('\'', '"'));
        }

        public void answer(int status, String text) throws IOException {
            answer(status, text.getBytes(UTF_8));
        }

        public void answer(int status, byte[] bytes) throws IOException {
            exchange.sendResponseHeaders(status, bytes.length == 0 ? -1 : bytes.length);
            exchange.getResponseBody().write(bytes);
        }

        /** Sends only the start of a longer body. */
        public void begin(String text) throws IOException {
            exchange.sendResponseHeaders(200, text.length() + 100L);
            exchange.getResponseBody().write(text.getBytes(UTF_8));
            exchange.getResponseBody().flush();
        }
    }

    public FakeApi() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try {
                handler.handle(
                        note(exchange, new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
                // Unlike the exchange's, the stream's close throws if it is unfinished, which drops the connection.
                exchange.getResponseBody().close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    private synchronized Asked note(HttpExchange exchange, String body) {
        Asked request = new Asked(asked.size() + 1, exchange, body, System.currentTimeMillis());
        asked.add(request);
        return request;
    }

    /** Answers this way from now on, and forgets earlier requests. */
    public void serve(Handler next) {
        asked.clear();
        handler = next;
    }

    public List<Asked> asked() {
        return asked;
    }

    /** The paths and queries that were asked for, as they were sent. */
    public List<String> targets() {
        return asked.stream().map(request -> request.address().toString()).toList();
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
