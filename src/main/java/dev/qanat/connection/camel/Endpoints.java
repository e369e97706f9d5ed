package dev.qanat.connection.camel;

import static java.util.Objects.requireNonNullElse;

import dev.qanat.connection.Connections;
import dev.qanat.connection.store.FileStore;
import dev.qanat.failure.Failure;
import dev.qanat.failure.Wording;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.file.GenericFile;
import org.apache.camel.component.file.GenericFileConsumer;
import org.apache.camel.component.file.GenericFileEndpoint;
import org.apache.camel.component.file.remote.RemoteFileEndpoint;
import org.apache.camel.spi.ExceptionHandler;
import org.apache.camel.spi.Synchronization;
import org.apache.camel.spi.UnitOfWork;
import org.apache.camel.support.DefaultPollingConsumerPollStrategy;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.UnitOfWorkHelper;
import org.apache.camel.support.service.ServiceHelper;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/**
 * Reads data from Camel endpoints. An endpoint's on-completion action, such as deleting the file that it read, waits
 * for {@link #commit}; {@link #close} undoes what was not committed.
 */
public final class Endpoints implements AutoCloseable {
    /** The request-reply components. Sending a message to any other might write, publish or delete something. */
    private static final Set<String> REQUEST_REPLY =
            Set.of("direct", "sql", "sql-stored", "jdbc", "http", "https", "bean", "class", "language", "exec");

    private final ProducerTemplate camel;
    private final Map<String, Object> properties;
    private final Deque<PendingExchange> pending = new ArrayDeque<>();
    private final List<Object> services = new ArrayList<>();
    private final List<Throwable> errors = new CopyOnWriteArrayList<>();

    private record PendingExchange(Exchange exchange, Runnable finish) {}

    /** A message that an endpoint gave. It can be read until the next is asked for. */
    public static final class Answer {
        private final Exchange exchange;

        private Answer(Exchange exchange) {
            this.exchange = exchange;
        }

        public @Nullable Object body() {
            return exchange.getMessage().getBody();
        }

        /** Empty if there is none. */
        public String fileName() {
            return body() instanceof File || body() instanceof Path
                    ? String.valueOf(body())
                    : header(Exchange.FILE_NAME);
        }

        /** Empty if there is none. */
        public String contentType() {
            return header(Exchange.CONTENT_TYPE);
        }

        /** The headers that are texts or numbers, by their names in lower case. */
        public Map<String, String> headers() {
            Map<String, String> headers = new HashMap<>();
            exchange.getMessage().getHeaders().forEach((name, value) -> {
                if (value instanceof String || value instanceof Number || value instanceof List) {
                    headers.put(name.toLowerCase(Locale.ROOT), value.toString());
                }
            });
            return headers;
        }

        /** The address that a route last called or polled; empty if there is none. */
        public String lastAddress() {
            return requireNonNullElse(exchange.getProperty(Exchange.TO_ENDPOINT, String.class), "");
        }

        private String header(String name) {
            return requireNonNullElse(exchange.getMessage().getHeader(name, String.class), "");
        }

        /** Writes a body that is a file, a stream, bytes or text. False if it is none of them. */
        public boolean save(Path file) throws IOException {
            if (body() instanceof CharSequence text) {
                Files.writeString(file, text);
                return true;
            }
            if (body() instanceof GenericFile<?> found && found.getFile() instanceof File local && local.exists()) {
                FileStore.requireRegular(Files.readAttributes(local.toPath(), BasicFileAttributes.class));
            }
            try (InputStream in = exchange.getMessage().getBody(InputStream.class)) {
                return in != null && Files.copy(in, file) >= 0;
            }
        }
    }

    /** {@code options} are the run's, so that a qanat:upsert in a route that is called writes nothing in a plan. */
    public Endpoints(Connections connections, Object options, boolean plan) {
        this.camel = connections.camel();
        this.properties = Map.of("QanatOptions", options, "QanatPlan", plan);
    }

    /** Sends a body to {@code direct:name}, and gives the body that comes back. */
    public @Nullable Object call(String address, Object body) {
        return send(address, address, exchange -> exchange.getMessage().setBody(body))
                .getMessage()
                .getBody();
    }

    /**
     * Gives {@code reader} the answer of an endpoint, or each file in its folder.
     *
     * @param name what messages call the address, which may hold a secret
     * @param headers for a route or a query
     */
    public void read(String address, String name, Map<String, String> headers, Consumer<Answer> reader) {
        String scheme = address.replaceFirst("(?s):.*", "");
        if (!REQUEST_REPLY.contains(scheme)) {
            poll(folder(address, scheme, name), name, reader);
            return;
        }
        reader.accept(new Answer(send(address, name, exchange -> {
            if (scheme.equals("direct") || scheme.startsWith("sql")) {
                headers.forEach(exchange.getMessage()::setHeader);
            }
            // A route leaves a unit of work that it did not start to its owner, and with it any file that it polled.
            UnitOfWork work =
                    PluginHelper.getUnitOfWorkFactory(exchange.getContext()).createUnitOfWork(exchange);
            exchange.getExchangeExtension().setUnitOfWork(work);
            pending.add(new PendingExchange(exchange, () -> UnitOfWorkHelper.doneUow(work, exchange)));
        })));
    }

    private Exchange send(String address, String name, Processor prepare) {
        boolean direct = address.startsWith("direct:") && !address.contains("?");
        Exchange exchange;
        try {
            Endpoint endpoint = camel.getCamelContext().getEndpoint(direct ? address + "?block=false" : address);
            ExactQueries.enableForSource(endpoint);
            exchange = camel.send(endpoint, ExchangePattern.InOut, message -> {
                properties.forEach(message::setProperty);
                prepare.process(message);
            });
        } catch (RuntimeException e) {
            throw failure(name, e);
        }
        if (exchange.getException() != null) {
            throw failure(name, exchange.getException());
        }
        if (exchange.isRouteStop()
                || exchange.isRollbackOnly()
                || Boolean.TRUE.equals(exchange.getExchangeExtension().getErrorHandlerHandled())) {
            throw Failure.outside(
                    "Cannot use " + name + ": the route was stopped, or handled an error, before its end, so"
                            + " its rows may be only a part. Let it finish, or let the error through.");
        }
        return exchange;
    }

    /** Creates a new file endpoint, which does not remember the files that an earlier run saw. */
    private GenericFileEndpoint<?> folder(String address, String scheme, String name) {
        Endpoint endpoint;
        try {
            var component = camel.getCamelContext().getComponent(scheme);
            if (component == null) {
                throw Failure.definition("Cannot use " + name + ": there is no Camel component "
                        + Wording.quoted(scheme) + ". Check the address, or put the component's jars in lib/.");
            }
            endpoint = component.createEndpoint(address);
        } catch (Exception e) {
            throw failure(name, e);
        }
        if (!(endpoint instanceof GenericFileEndpoint<?> folder)) {
            throw Failure.definition(
                    "Cannot use " + name + " as a source: it is not known to leave what it reads in place"
                            + " until the commit. Call it from a route of your own, and give that route's direct: address.");
        }
        if (folder instanceof RemoteFileEndpoint<?> remote) {
            // FTP's default would change the line ends in a workbook's bytes.
            remote.getConfiguration().setBinary(true);
            remote.getConfiguration().setThrowExceptionOnConnectFailed(true);
        }
        folder.setAutoCreate(false);
        return folder;
    }

    private void poll(GenericFileEndpoint<?> folder, String name, Consumer<Answer> reader) {
        ErrorCollector collector = new ErrorCollector();
        folder.setOnCompletionExceptionHandler(collector);
        folder.setExceptionHandler(collector);
        try {
            services.add(folder);
            ServiceHelper.startService(folder);
            GenericFileConsumer<?> consumer = folder.createConsumer(exchange -> {
                List<Synchronization> completions =
                        exchange.getExchangeExtension().handoverCompletions();
                pending.add(new PendingExchange(
                        exchange, () -> UnitOfWorkHelper.doneSynchronizations(exchange, completions)));
                try {
                    reader.accept(new Answer(exchange));
                } catch (RuntimeException e) {
                    // Camel would only mark the exchange as failed, and the other files would pass for all.
                    errors.add(e);
                }
            });
            services.add(0, consumer);
            consumer.setStartScheduler(false);
            consumer.setExceptionHandler(collector);
            consumer.setPollStrategy(collector);
            consumer.start();
            consumer.run();
        } catch (Exception e) {
            errors.add(e);
        }
        if (!errors.isEmpty()) {
            throw failure(name, errors.get(0));
        }
    }

    /** Lets the endpoints delete, move or acknowledge what they gave. A file that has changed since stays. */
    public void commit(String name) {
        while (!pending.isEmpty()) {
            PendingExchange next = pending.remove();
            if (next.exchange().getProperty("CamelFileExchangeFile") instanceof GenericFile<?> read
                    && read.getFile() instanceof File file
                    && (file.length() != read.getFileLength() || file.lastModified() != read.getLastModified())) {
                rollBack(next);
            } else {
                next.finish().run();
            }
        }
        if (!errors.isEmpty()) {
            throw Failure.outside("Cannot move or delete what " + name + " gave: " + reason(errors.get(0))
                    + ". Its rows are committed. Remove it by hand, or the next run reads it again.");
        }
    }

    private static void rollBack(PendingExchange each) {
        each.exchange().setRollbackOnly(true);
        each.exchange().setException(Failure.outside("The rows were not committed."));
        each.finish().run();
    }

    @Override
    public void close() {
        while (!pending.isEmpty()) {
            rollBack(pending.remove());
        }
        ServiceHelper.stopService(services);
    }

    private static Failure failure(String name, Throwable thrown) {
        return Failure.within(thrown).orElseGet(() -> {
            String reason = reason(thrown);
            return reason.startsWith("No consumers available")
                    ? Failure.definition("Cannot use " + name
                            + ": no route starts there. Add one to routes/, with from: " + name + ".")
                    : new Failure(
                            Failure.Kind.OUTSIDE,
                            "Cannot use " + name + ": " + reason + ". Check the address, and any route behind it.",
                            thrown);
        });
    }

    /** Camel repeats addresses in its messages, and their options may be secrets. */
    private static String reason(Throwable thrown) {
        Throwable root = NestedExceptionUtils.getMostSpecificCause(thrown);
        return requireNonNullElse(root.getMessage(), root.toString())
                .replaceAll("(\\w+://[^\\s?]*)\\?\\S*", "$1")
                .replaceAll("(https?://[^/\\s]+)/\\S*", "$1")
                .replaceAll("\\s+", " ")
                .replaceFirst("[.\\s]+$", "");
    }

    /** Collects a consumer's errors, which Camel would only log. */
    private final class ErrorCollector extends DefaultPollingConsumerPollStrategy implements ExceptionHandler {
        @Override
        public boolean rollback(org.apache.camel.Consumer consumer, Endpoint endpoint, int retries, Exception error) {
            errors.add(error);
            return false;
        }

        @Override
        public void handleException(Throwable error) {
            errors.add(error);
        }

        @Override
        public void handleException(@Nullable String message, Throwable error) {
            errors.add(error);
        }

        @Override
        public void handleException(@Nullable String message, @Nullable Exchange exchange, Throwable error) {
            errors.add(error);
        }
    }
}
