package dev.qanat.connection.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** This machine's files. Relative paths start at {@code root}. */
record LocalStore(Path root) implements FileStore {
    @Override
    public List<Entry> list(String folder) throws IOException {
        List<Entry> entries = new ArrayList<>();
        if (Files.isDirectory(root.resolve(folder))) {
            try (DirectoryStream<Path> children = Files.newDirectoryStream(root.resolve(folder))) {
                for (Path child : children) {
                    entry(child, FileStore.join(folder, child.getFileName().toString()))
                            .ifPresent(entries::add);
                }
            }
        }
        return entries;
    }

    @Override
    public Optional<Entry> file(String path) throws IOException {
        try {
            return entry(root.resolve(path), path).filter(entry -> entry.kind() == Kind.FILE);
        } catch (InvalidPathException e) {
            // Windows allows no wildcard in a name.
            return Optional.empty();
        }
    }

    private static Optional<Entry> entry(Path file, String path) throws IOException {
        try {
            BasicFileAttributes found = Files.readAttributes(file, BasicFileAttributes.class);
            Kind kind =
                    !found.isDirectory() ? Kind.FILE : Files.isSymbolicLink(file) ? Kind.LINKED_FOLDER : Kind.FOLDER;
            return Optional.of(
                    new Entry(path, kind, found.size(), found.lastModifiedTime().toMillis(), ""));
        } catch (NoSuchFileException e) {
            return Optional.empty();
        }
    }

    @Override
    public InputStream read(String path) throws IOException {
        return Files.newInputStream(root.resolve(path));
    }

    @Override
    public void move(String from, String to) throws IOException {
        Files.createDirectories(requireNonNull(root.resolve(to).getParent()));
        Files.move(root.resolve(from), root.resolve(to));
    }

    @Override
    public Optional<Path> local(String path) {
        return Optional.of(root.resolve(path));
    }

    @Override
    public String absolute(String path) {
        return root.resolve(path).toAbsolutePath().normalize().toString().replace(java.io.File.separatorChar, '/');
    }
}
