"""Elasticsearch, whose searches have the same shape as OpenSearch's."""

from goldsuite.tasks.search.engines.opensearch import OpenSearch

PLUGIN = OpenSearch
