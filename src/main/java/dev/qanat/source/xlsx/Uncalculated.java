package dev.qanat.source.xlsx;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/**
 * Whether a program wrote a workbook's formulas without working them out. The library shows such a cell just like one
 * whose result is the empty text, so the XML is looked at, once, when the first of either turns up.
 */
final class Uncalculated {
    private final Path file;
    private @Nullable Boolean known;

    Uncalculated(Path file) {
        this.file = file;
    }

    boolean found() {
        if (known == null) {
            known = look();
        }
        return known;
    }

    private boolean look() {
        XMLInputFactory factory = XMLInputFactory.newFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        try (ZipFile zip = new ZipFile(file.toFile())) {
            for (ZipEntry part : zip.stream()
                    .filter(entry -> entry.getName().endsWith(".xml"))
                    .toList()) {
                if (lacksResult(factory.createXMLStreamReader(zip.getInputStream(part)))) {
                    return true;
                }
            }
            return false;
        } catch (IOException | XMLStreamException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    private static boolean lacksResult(XMLStreamReader xml) throws XMLStreamException {
        boolean number = false;
        boolean waiting = false;
        while (xml.hasNext()) {
            xml.next();
            if (xml.isStartElement()) {
                switch (xml.getLocalName()) {
                    case "c" ->
                        number = requireNonNullElse(xml.getAttributeValue(null, "t"), "n")
                                .equals("n");
                    case "f" -> waiting = number;
                    case "v" -> waiting = waiting && xml.getElementText().isEmpty();
                    default -> {}
                }
            } else if (xml.isEndElement() && xml.getLocalName().equals("c")) {
                if (waiting) {
                    return true;
                }
                number = false;
            }
        }
        return false;
    }
}
