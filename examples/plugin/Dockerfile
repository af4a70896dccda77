FROM faultline/replica:0.1.0
COPY target/my-plugin.jar /opt/faultline/plugins/
