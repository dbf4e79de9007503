<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="tourmeet" xmlns="http://www.topografix.com/GPX/1/1">
  <metadata>
    <name>{{ title }}</name>
    {% if credit %}
    <desc>{{ credit }}</desc>
    {% endif %}
  </metadata>
  {% for marker in markers if marker.location %}
  <wpt lat="{{ degrees(marker.location.latitude) }}" lon="{{ degrees(marker.location.longitude) }}">
    <name>{{ marker.name }}</name>
    <desc>{{ marker.description }}</desc>
    <type>{{ marker.kind }}</type>
  </wpt>
  {% endfor %}
  {% for route in routes %}
  <rte>
    <name>{{ route.name }}</name>
    {% for point in route.points %}
    <rtept lat="{{ degrees(point.latitude) }}" lon="{{ degrees(point.longitude) }}"/>
    {% endfor %}
  </rte>
  {% endfor %}
</gpx>
