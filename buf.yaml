version: v2
modules:
  - path: proto
lint:
  use:
    - STANDARD
    - COMMENTS
  except:
    # The service is called Judge.
    - SERVICE_SUFFIX
breaking:
  use:
    - FILE
