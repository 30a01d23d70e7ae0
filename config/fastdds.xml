<?xml version="1.0" encoding="UTF-8"?>
<!-- Fast DDS's shared-memory segment is 512 kB, less than one raw image, so a best-effort camera
     loses most of its frames. For its driver, set FASTDDS_DEFAULT_PROFILES_FILE to this file
     (before Kilted, FASTRTPS_DEFAULT_PROFILES_FILE). -->
<profiles xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>large_images</transport_id>
      <type>SHM</type>
      <segment_size>67108864</segment_size>
    </transport_descriptor>
    <transport_descriptor>
      <transport_id>network</transport_id>
      <type>UDPv4</type>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="cameras" is_default_profile="true">
    <rtps>
      <userTransports>
        <transport_id>large_images</transport_id>
        <transport_id>network</transport_id>
      </userTransports>
      <useBuiltinTransports>false</useBuiltinTransports>
    </rtps>
  </participant>
</profiles>
