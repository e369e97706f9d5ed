package dev.qanat.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;

/** A web server on the loopback address that sends exactly the bytes it is told to, and then hangs up. */
public final class RawServer implements AutoCloseable {
    private final ServerSocket server = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger requests = new AtomicInteger();
    private volatile Handler handler = (number, out) -> {};

    /** What the server sends for a request, which is numbered from 1. */
    @FunctionalInterface
    public interface Handler {
        void handle(int number, PrintStream out) throws InterruptedException;
    }

    public RawServer() throws IOException {
        threads.execute(() -> {
            try {
                while (true) {
                    Socket client = server.accept();
                    threads.execute(() -> answer(client));
                }
            } catch (IOException closed) {
                // The test is over.
            }
        });
    }

    /** Sends a start, and then a space now and then for as long as anyone listens. */
    public static Handler trickling(String start) {
        return (number, out) -> {
            for (out.print(start); !out.checkError(); out.print(' ')) {
                Thread.sleep(20);
            }
        };
    }

    private void answer(Socket client) {
        try (client) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
            for (String line = in.readLine(); line != null && !line.isEmpty(); ) {
                line = in.readLine();
            }
            handler.handle(requests.incrementAndGet(), new PrintStream(client.getOutputStream(), true, UTF_8));
        } catch (IOException | InterruptedException gone) {
            // The client has left, or the test is over.
        }
    }

    /** Answers this way from now on, and counts from 1 again. */
    public void serve(Handler next) {
        requests.set(0);
        handler = next;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getLocalPort();
    }

    @Override
    public void close() throws IOException {
        server.close();
        threads.shutdownNow();
    }
}
