package dev.mooring.internal.view;

import dev.mooring.internal.env.Environment;
import dev.mooring.internal.store.CatalogErrors;
import dev.mooring.internal.store.NameChecks;
import dev.mooring.internal.store.NewLocations;
import dev.mooring.internal.store.StoreClient;
import dev.mooring.internal.write.WriteReports;
import dev.mooring.spi.Kind;
import dev.mooring.spi.Settings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.EnvironmentContext;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.BaseView;
import org.apache.iceberg.view.ImmutableSQLViewRepresentation;
import org.apache.iceberg.view.ImmutableViewVersion;
import org.apache.iceberg.view.View;
import org.apache.iceberg.view.ViewBuilder;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewRepresentation;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/** Defines a view, to create it or to replace one. */
public final class ViewDefinition implements ViewBuilder {
  private final ViewLookup views;
  private final Environment env;
  private final StoreClient store;
  private final WriteReports reports;
  private final Settings settings;
  private final NewLocations locations;
  private final TableIdentifier name;
  private final Map<String, String> requested = new HashMap<>();
  private final List<ViewRepresentation> queries = new ArrayList<>();
  private Map<String, String> summary = EnvironmentContext.get();
  private @Nullable Schema schema;
  private @Nullable String defaultCatalog;
  private @Nullable Namespace defaultNamespace;
  private Optional<String> directory = Optional.empty();

  public ViewDefinition(
      ViewLookup views,
      Environment env,
      StoreClient store,
      WriteReports reports,
      NewLocations locations,
      TableIdentifier name) {
    this.views = views;
    this.store = store;
    this.reports = reports;
    this.env = env;
    this.settings = store.settings();
    this.locations = locations;
    this.name = name;
  }

  /** Takes the queries, defaults and summary of a version that a server's client has made. */
  public ViewBuilder withVersion(ViewVersion version) {
    queries.addAll(version.representations());
    defaultCatalog = version.defaultCatalog();
    defaultNamespace = version.defaultNamespace();
    summary = version.summary();
    return this;
  }

  @Override
  public ViewBuilder withSchema(Schema columns) {
    schema = columns;
    return this;
  }

  @Override
  public ViewBuilder withQuery(String dialect, String sql) {
    queries.add(ImmutableSQLViewRepresentation.builder().dialect(dialect).sql(sql).build());
    return this;
  }

  @Override
  public ViewBuilder withDefaultCatalog(String catalog) {
    defaultCatalog = catalog;
    return this;
  }

  @Override
  public ViewBuilder withDefaultNamespace(Namespace namespace) {
    defaultNamespace = namespace;
    return this;
  }

  @Override
  public ViewBuilder withProperties(Map<String, String> properties) {
    requested.putAll(properties);
    return this;
  }

  @Override
  public ViewBuilder withProperty(String key, String value) {
    requested.put(key, value);
    return this;
  }

  @Override
  public ViewBuilder withLocation(@Nullable String location) {
    directory = locations.chosen(location);
    return this;
  }

  @Override
  public View create() {
    return reports.watch("create view " + name, List.of(name), this::createNow);
  }

  private View createNow() {
    ViewMetadata.Builder first = define("create", ViewMetadata.builder(), 1);
    NameChecks.checkCreatable(store, name, Kind.VIEW);
    return views.create(
        name, first.setLocation(directory.orElseGet(() -> locations.of(name))).build());
  }

  @Override
  public View replace() {
    return reports.watch(
        "replace view " + name,
        List.of(name),
        () -> replaceExisting().orElseThrow(() -> CatalogErrors.missing(Kind.VIEW, name)));
  }

  @Override
  public View createOrReplace() {
    return reports.watch(
        "replace view " + name, List.of(name), () -> replaceExisting().orElseGet(this::create));
  }

  private Optional<View> replaceExisting() {
    BaseView view = views.find(name).orElse(null);
    if (view == null) {
      NameChecks.checkNotHeldByOtherKind(store, name, Kind.VIEW);
      return Optional.empty();
    }
    ViewMetadata base = view.operations().current();
    int lastId = base.versions().stream().mapToInt(ViewVersion::versionId).max().orElse(0);
    ViewMetadata.Builder next = define("replace", ViewMetadata.buildFrom(base), lastId + 1);
    directory.ifPresent(next::setLocation);
    view.operations().commit(base, next.build());
    return Optional.of(view);
  }

  private ViewMetadata.Builder define(String verb, ViewMetadata.Builder builder, int versionId) {
    if (queries.isEmpty()) {
      throw lacking(verb, "a query");
    }
    if (schema == null) {
      throw lacking(verb, "schema");
    }
    if (defaultNamespace == null) {
      throw lacking(verb, "a default namespace");
    }
    Map<String, String> properties =
        new HashMap<>(settings.withPrefix(CatalogProperties.VIEW_DEFAULT_PREFIX));
    properties.putAll(requested);
    properties.putAll(settings.withPrefix(CatalogProperties.VIEW_OVERRIDE_PREFIX));
    ViewVersion version =
        ImmutableViewVersion.builder()
            .versionId(versionId)
            .timestampMillis(env.currentTimeMillis())
            .schemaId(schema.schemaId())
            .representations(queries)
            .defaultCatalog(defaultCatalog)
            .defaultNamespace(defaultNamespace)
            .summary(summary)
            .build();
    return builder.setProperties(properties).setCurrentVersion(version, schema);
  }

  private static IllegalStateException lacking(String verb, String part) {
    return new IllegalStateException("Cannot " + verb + " view without specifying " + part);
  }
}
