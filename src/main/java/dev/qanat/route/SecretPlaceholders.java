package dev.qanat.route;

import dev.qanat.failure.Secrets;
import org.apache.camel.CamelContext;
import org.apache.camel.component.properties.DefaultPropertiesParser;
import org.apache.camel.component.properties.PropertiesComponent;
import org.apache.camel.component.properties.PropertiesLookup;
import org.jspecify.annotations.Nullable;

/** Camel's way to fill in placeholders, in definitions and routes alike, which tells {@link Secrets} of their values. */
final class SecretPlaceholders extends DefaultPropertiesParser {
    private SecretPlaceholders(PropertiesComponent properties) {
        super(properties);
    }

    static void watch(CamelContext context) {
        PropertiesComponent properties = (PropertiesComponent) context.getPropertiesComponent();
        properties.setPropertiesParser(new SecretPlaceholders(properties));
    }

    @Override
    public @Nullable String parseUri(
            String text, PropertiesLookup values, boolean defaults, boolean keepOptional, boolean nested) {
        String filled = super.parseUri(text, values, defaults, keepOptional, nested);
        if (filled != null && !filled.equals(text)) {
            Secrets.rememberFilled(text, filled, placeholder -> {
                try {
                    String value = super.parseUri(placeholder, values, defaults, keepOptional, nested);
                    return value == null ? "" : value;
                } catch (IllegalArgumentException escapedInTheText) {
                    return "";
                }
            });
        }
        return filled;
    }
}
