package dev.qanat.route.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.net.ServerSocketFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** A port on this machine that leads to a test's server, perhaps through TLS, and whose connections can be cut. */
final class Relay implements AutoCloseable {
    static final String STORE_PASSWORD = "for-tests";
    private static Path keyStore;

    private final ServerSocket listening;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private volatile boolean down;
    private volatile boolean silent;

    /** {@code server} is a host and a port. */
    Relay(String server, ServerSocketFactory factory) throws IOException {
        listening = factory.createServerSocket(0, 50, InetAddress.getLoopbackAddress());
        String[] target = server.split(":", 2);
        background(() -> {
            while (true) {
                Socket near = listening.accept();
                if (down) {
                    near.close();
                    continue;
                }
                Socket far = new Socket(target[0], Integer.parseInt(target[1]));
                sockets.addAll(List.of(near, far));
                background(() -> copy(near, far));
                background(() -> copy(far, near));
            }
        });
    }

    static Relay plain(String server) throws IOException {
        return new Relay(server, ServerSocketFactory.getDefault());
    }

    static Relay secure(String server) throws Exception {
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(keys(), STORE_PASSWORD.toCharArray());
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(keys.getKeyManagers(), null, null);
        return new Relay(server, tls.getServerSocketFactory());
    }

    /** Has a key whose certificate is for the name localhost, and not for its address. */
    static synchronized Path keyStore() throws Exception {
        if (keyStore == null) {
            keyStore = Files.createTempDirectory(Path.of("target"), "keys")
                    .resolve("server.p12")
                    .toAbsolutePath();
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
            command.addAll(List.of(
                    "-genkeypair -alias server -keyalg EC -dname CN=localhost -ext san=dns:localhost".split(" ")));
            command.addAll(List.of("-storepass", STORE_PASSWORD, "-keystore", keyStore.toString()));
            assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        }
        return keyStore;
    }

    private static KeyStore keys() throws Exception {
        return KeyStore.getInstance(keyStore().toFile(), STORE_PASSWORD.toCharArray());
    }

    static String certificate() throws Exception {
        return "-----BEGIN CERTIFICATE-----\n"
                + Base64.getMimeEncoder()
                        .encodeToString(keys().getCertificate("server").getEncoded())
                + "\n-----END CERTIFICATE-----\n";
    }

    private long copy(Socket from, Socket to) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[1 << 16];
            for (int size = from.getInputStream().read(bytes);
                    size >= 0;
                    size = from.getInputStream().read(bytes)) {
                if (!silent) {
                    to.getOutputStream().write(bytes, 0, size);
                }
            }
            return 0;
        }
    }

    /** It ends with its socket's exception, which nobody needs. */
    private static void background(java.util.concurrent.Callable<Long> work) {
        Thread thread = new Thread(new java.util.concurrent.FutureTask<>(work));
        thread.setDaemon(true);
        thread.start();
    }

    int port() {
        return listening.getLocalPort();
    }

    /** Ends every connection, and takes no more until {@link #mend}. */
    void cut() throws IOException {
        down = true;
        for (Socket socket : sockets) {
            socket.close();
        }
    }

    /** Passes nothing on any more, and keeps the connections open. */
    void silence() {
        silent = true;
    }

    void mend() {
        down = false;
    }

    @Override
    public void close() throws IOException {
        listening.close();
        cut();
    }
}
