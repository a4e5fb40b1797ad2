"""Elasticsearch, whose searches have the same shape as OpenSearch's."""

from goldsuite.systems.engines.opensearch import OpenSearch

PLUGIN = OpenSearch
